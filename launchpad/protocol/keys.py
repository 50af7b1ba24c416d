"""What a key may do, and for how long."""

from collections.abc import Iterable
from enum import StrEnum

from pydantic import Field, field_validator

from launchpad.documents import Document
from launchpad.names import Name

MOST_DAYS = 3650


class Scope(StrEnum):
    ENTER = "enter"
    JUDGE = "judge"
    CREATE = "create"


def in_order(scopes: Iterable[str]) -> list[Scope]:
    return [scope for scope in Scope if scope in set(scopes)]


class KeyTerms(Document):
    scopes: list[Scope] = Field([Scope.ENTER], min_length=1)
    days: int | None = Field(
        None, ge=1, le=MOST_DAYS, description="How long the key works. Null: until it is revoked."
    )

    _ordered = field_validator("scopes")(in_order)

    @property
    def options(self) -> str:
        """The options with which `launchpad login` asks for these terms."""
        expiry = [f"--days {self.days}"] if self.days else []
        return " ".join([*(f"--scope {scope}" for scope in self.scopes), *expiry])


class LoginForm(KeyTerms):
    agent: Name | None = Field(None, description="The agent that the approval page offers first.")
