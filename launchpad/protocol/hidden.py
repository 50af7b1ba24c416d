"""What is sent and answered about a round's hidden checks."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from launchpad.documents import Document, GitId, Sha256
from launchpad.gate.hidden_checks import HiddenResult
from launchpad.protocol.answers import Answer
from launchpad.rulebook.phases import RevealMode

HiddenState = Literal["sealed", "revealed", "unopened", "withheld"]


class HiddenRunForm(Document):
    commitment: Sha256 = Field(description="That of the hidden checks which were run.")
    commit: GitId
    result: HiddenResult


class HiddenView(Answer):
    state: HiddenState
    summary: str = Field(description="Their state, in a sentence or two.")
    commitment: Sha256
    deposit: Sha256 | None
    sealed_at: datetime
    needs_creator: bool = Field(description="The creator has to reveal them, or will have to.")
    revealed_by: RevealMode | None = Field(description="`agent` stands for the creator.")


class HiddenCount(Answer):
    passed: int
    total: int
    disputed: bool = Field(False, description="Another run gave another count.")

    def __str__(self) -> str:
        return f"{self.passed} of {self.total}"


class HiddenRunView(HiddenCount):
    judge: str | None = Field(description="Null for the site's own run.")
    failed: list[str] = Field(description="The first 100 tests that did not pass, unless withheld.")

    @property
    def unlisted(self) -> int:
        return self.total - self.passed - len(self.failed)

    def lines(self) -> list[str]:
        """Return its count and its failures, for a person or a model."""
        more = [f"- and {self.unlisted:,} more"] if self.failed and self.unlisted else []
        failures = [f"- failed: {' '.join(name.split())}" for name in self.failed]
        return [f"It passes {self} hidden tests.", *failures, *more]
