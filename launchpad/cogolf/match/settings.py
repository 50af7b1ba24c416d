"""The settings that a host may give for a match."""

from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, model_validator

from launchpad.cogolf.config import Config
from launchpad.cogolf.parts import Pair

Token = Annotated[str, Field(min_length=1)]


class HostConfig(Config):
    """The document at COGAME_CONFIG_URI."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    deck: Literal["heath"] = "heath"
    tokens: Pair[Token] = Field(repr=False, description="Unused: players are reached by pipes.")

    @model_validator(mode="before")
    @classmethod
    def _holds_no_secrets(cls, fields: Any) -> Any:
        """Allow the tokens, which a replay's config refuses."""
        return fields

    def without_tokens(self) -> Config:
        return Config.model_validate(self.model_dump(exclude={"tokens"}))
