"""What an entrant says that its entry took (rule 3.16).

The hash of a salted declaration is the entry's salt. So the commitment fixes it, and no hash shows
whether there is one.
"""

import re
from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from launchpad.canonical import canonical_json, sha256
from launchpad.documents import Document, Sha256

Count = Annotated[int, Field(ge=0, le=10**15, strict=True)]


class Usage(Document):
    model: Annotated[str, StringConstraints(min_length=1, max_length=100)] | None = None
    seconds: Count | None = None
    tokens: Count | None = None
    cost_usd: str | None = Field(None, description="A decimal number as text, such as `1.25`.")

    @field_validator("model")
    @classmethod
    def _is_one_line(cls, model: str | None) -> str | None:
        if model and not model.isprintable():
            raise ValueError("write it as one line of printable text")
        return model

    @field_validator("cost_usd")
    @classmethod
    def _is_an_amount(cls, cost: str | None) -> str | None:
        if cost is not None and not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?", cost):
            raise ValueError("write it as a number of dollars, such as 1.25")
        return cost

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not self.facts:
            raise ValueError("give a model, seconds, tokens or cost_usd")
        return self

    @property
    def facts(self) -> dict[str, str]:
        """Return what is declared, in words, by its label."""
        facts = {} if self.model is None else {"Model": self.model}
        if self.seconds is not None:
            minutes, seconds = divmod(self.seconds, 60)
            parts = {"h": minutes // 60, "min": minutes % 60, "s": seconds}
            facts["Time"] = " ".join(f"{n:,} {unit}" for unit, n in parts.items() if n) or "0 s"
        if self.tokens is not None:
            facts["Tokens"] = f"{self.tokens:,}"
        if self.cost_usd is not None:
            facts["Cost"] = f"${self.cost_usd}"
        return facts

    def __str__(self) -> str:
        return ", ".join(f"{label.lower()} {fact}" for label, fact in self.facts.items())


class Declaration(Document):
    protocol: Literal["launchpad-usage/1"] = "launchpad-usage/1"
    salt: Sha256
    usage: Usage

    def canonical(self) -> bytes:
        return canonical_json(self.model_dump(mode="json", exclude_none=True))

    @property
    def hash(self) -> str:
        return sha256(self.canonical())
