"""A ballot that is still being written. It has the ballot's shape, and any part may be blank."""

from collections.abc import Collection
from typing import Self

from pydantic import Field, StrictBool, StrictInt

from launchpad import limits
from launchpad.documents import Document
from launchpad.protocol.answers import Answer
from launchpad.rulebook.ballots import AtLine, BallotDocument, BallotEntry, Labelled
from launchpad.rulebook.case import Score


class DraftDefect(Document):
    steps: str = ""
    observed: str = ""
    expected: str = ""
    at: AtLine = None

    @property
    def is_blank(self) -> bool:
        return not (self.steps + self.observed + self.expected).strip()


class DraftEntry(BallotEntry[str, str, Score | None, DraftDefect]):
    scores: list[Score | None] = Field([], max_length=limits.CRITERIA)
    works: str = ""

    @property
    def is_blank(self) -> bool:
        marked = any(self.scores) or self.works or self.nothing_to_fix or self.flagged
        return not marked and all(defect.is_blank for defect in self.defects)

    def without_blank_defects(self) -> Self:
        return self.model_copy(update={"defects": [d for d in self.defects if not d.is_blank]})


class DraftLeftOut(Labelled[str]):
    reason: str = ""


class BallotDraft(BallotDocument):
    ranking: list[DraftEntry] = Field(
        [], description="Best first. An entry that is left out may stay here, to keep its notes."
    )
    left_out: list[DraftLeftOut] = []
    automated: StrictBool = False

    @property
    def is_blank(self) -> bool:
        return not self.left_out and all(entry.is_blank for entry in self.ranking)

    def to_send(self, passed: Collection[str], criteria: int) -> "BallotDraft":
        """Return a draft with exactly the labels in `passed`, each with one score per criterion."""
        left_out = {item.label: item for item in self.left_out if item.label in passed}
        ranking = {entry.label: entry for entry in self.ranking if entry.label in passed}
        ranking |= {label: DraftEntry(label=label) for label in passed if label not in ranking}
        return BallotDraft(
            ranking=[
                entry.without_blank_defects().model_copy(
                    update={"scores": [*entry.scores, *[None] * criteria][:criteria]}
                )
                for label, entry in ranking.items()
                if label not in left_out
            ],
            left_out=list(left_out.values()),
            automated=self.automated,
        )


class DraftForm(Document):
    version: StrictInt = Field(ge=0, le=2**31, description="The one that this was written on.")
    ballot: BallotDraft
    own_order: StrictBool | None = Field(
        None,
        description="Whether the judge set the places itself. Leave it out to keep it as it is.",
        exclude_if=lambda value: value is None,  # An older site refuses the key.
    )


class DraftView(Answer):
    version: int = Field(description="0 until the first save.")
    ballot: BallotDraft
    own_order: bool = Field(False, description="The workspace does not sort it by points.")
