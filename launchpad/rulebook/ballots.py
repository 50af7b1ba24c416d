"""A ballot as its judge writes it, and the checks that it must pass (rule 4.7)."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import Field, StrictBool, StrictInt, StringConstraints, model_validator

from launchpad import limits
from launchpad.documents import LEFT_OUT_IF_EMPTY, Document, Sha256, Words
from launchpad.errors import Invalid
from launchpad.rulebook.case import Outcome, Score

Label = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, max_length=10)]
MODEL_NAME_CHARACTERS = 200
PATH_CHARACTERS = 4_096
HASH_CHARACTERS = 64

# A sent ballot fills these in with strict types, and a draft with types that may be blank.
LabelType = TypeVar("LabelType", bound=str)
TextType = TypeVar("TextType", bound=str)
ScoreType = TypeVar("ScoreType")
DefectType = TypeVar("DefectType")

_FIELD_HINTS = {
    "works": "say what works",
    "steps": "give the steps",
    "observed": "say what happened",
    "expected": "say what was expected",
    "reason": "say why it is left out",
}


class BallotDocument(Document):
    """A document whose errors are named as a judge sees them: by entry, criterion and defect."""

    REMEDY = "Fix those and try again. Nothing was sent, and your re-runs are kept."

    @classmethod
    def describe_fault(cls, fault: Mapping[str, Any], written: Any) -> str:
        match fault["loc"]:
            case ("ranking" | "left_out" as part, int(index), *inside) if written:
                item = written[part][index]
            case _:
                return super().describe_fault(fault, written)
        label = item.get("label") if isinstance(item, dict) else None
        is_label = isinstance(label, str) and re.fullmatch("[A-Za-z]{1,10}", label)
        place = [f"entry {label}" if is_label else f"item {index + 1} of {part}"]
        wanted = _FIELD_HINTS.get(str(inside[-1])) if inside else None
        problem = wanted if fault["type"] in ("missing", "string_too_short") else None
        match inside:
            case ["scores", int(criterion)]:
                inside, problem = [f"criterion {criterion + 1}"], "give a score from 1 to 10"
            case ["defects", int(defect), *field]:
                inside = [f"defect {defect + 1}", *field]
        if fault["type"] == "string_pattern_mismatch" and wanted:
            problem = "take out the NUL characters"
        problem = problem or fault["msg"].removeprefix("Value error, ")
        return f"{', '.join([*place, *map(str, inside)])}: {problem}"


class DiffLine(Document):
    """A line of the diff from the base to an entry."""

    path: str = Field(min_length=1, max_length=PATH_CHARACTERS, pattern=r"^[^\x00]*$")
    line: StrictInt = Field(ge=1, le=limits.FILE_BYTES)
    removed: StrictBool = Field(False, description="The entry removed it, so `line` is the base's.")

    def __str__(self) -> str:
        return f"{self.path}, {'removed ' * self.removed}line {self.line}"


AtLine = Annotated[DiffLine | None, LEFT_OUT_IF_EMPTY]


class Defect(Document):
    steps: Words
    observed: Words
    expected: Words
    at: AtLine = None

    @property
    def length(self) -> int:
        # The ballot's file has a path's hash in its place, and must be within the limit too.
        path = max(len(self.at.path), HASH_CHARACTERS) if self.at else 0
        return len(self.steps + self.observed + self.expected) + path


class ModelOutput(Document):
    """What a model answered about one entry. Like the rest of a ballot, it is the judge's word."""

    model: Annotated[Words, StringConstraints(max_length=MODEL_NAME_CHARACTERS)]
    brief_hash: Sha256 = Field(description="Of the brief and judge setup that it was given.")
    text: Words
    notes: list[Words] = Field([], max_length=10, description="How it was cut; why it is flagged.")


class Feedback(Document, Generic[TextType, ScoreType, DefectType]):
    """What a judge says of one entry. Ballots, drafts, model answers and the API all extend it."""

    scores: list[ScoreType] = Field(max_length=limits.CRITERIA)
    works: TextType
    defects: list[DefectType]
    flagged: StrictBool


class Labelled(Document, Generic[LabelType]):
    label: LabelType


class BallotEntry(
    Feedback[TextType, ScoreType, DefectType],
    Labelled[LabelType],
    Generic[LabelType, TextType, ScoreType, DefectType],
):
    """One ranked entry of a ballot or of a draft."""

    defects: list[DefectType] = []
    flagged: StrictBool = Field(False, description="The entry holds text aimed at the judge.")
    nothing_to_fix: StrictBool = False

    @property
    def says_what_to_fix(self) -> bool:
        """Whether it lists defects or says that there is nothing to fix, but not both."""
        return bool(self.defects) != self.nothing_to_fix


class RankedEntry(BallotEntry[Label, Words, Score, Defect]):
    model_output: ModelOutput | None = None

    @model_validator(mode="after")
    def _check_defects(self) -> Self:
        if not self.says_what_to_fix:
            raise ValueError("either list defects or set nothing_to_fix")
        if sum(defect.length for defect in self.defects) > limits.FEEDBACK_CHARACTERS:
            raise ValueError(
                f"its defects are over the limit of {limits.FEEDBACK_CHARACTERS:,} characters"
            )
        return self


class LeftOut(Labelled[Label]):
    reason: Words


class BallotForm(BallotDocument):
    ranking: list[RankedEntry] = Field(description="Best first. The position is the place.")
    left_out: list[LeftOut] = []
    automated: StrictBool = False

    @model_validator(mode="after")
    def _check_automated(self) -> Self:
        if not self.automated and any(ranked.model_output for ranked in self.ranking):
            raise ValueError("a ballot with a model's output must be marked automated")
        return self


def check_model_brief(form: BallotForm, brief_hash: str) -> None:
    """Refuse a ballot whose model was not given the round's published brief (rule 4.27)."""
    given = {item.model_output.brief_hash for item in form.ranking if item.model_output}
    if given - {brief_hash}:
        raise Invalid(
            "brief_mismatch",
            f"The model was given another brief than this round's, whose hash is {brief_hash}.",
            remedy="Run `launchpad judge auto` for this round.",
            rule="4.27",
        )


def check_ballot(form: BallotForm, outcomes: Mapping[str, Outcome | None], criteria: int) -> None:
    """Refuse an incomplete ballot. `outcomes` has every label, with None for no re-run."""
    if set(outcomes.values()) == {Outcome.NO_RUN}:
        raise Invalid(
            "nothing_was_run",
            "None of the entries could be run, so a ballot could not rank any of them.",
            remedy="Run `launchpad judge rerun` on a machine that can, or decline the round "
            "with `launchpad judge decline`.",
            rule="4.7",
        )
    named = Counter([item.label for item in form.ranking] + [item.label for item in form.left_out])
    faults = [f"there is no entry {label}" for label in named if label not in outcomes]
    faults += [f"{label} is named twice" for label, count in named.items() if count > 1]
    for label, outcome in outcomes.items():
        if outcome is None:
            faults.append(f"{label} has not been re-run")
        elif outcome == Outcome.PASS and label not in named:
            faults.append(f"{label} passed, so rank it or give a reason under left_out")
    for ranked in form.ranking:
        if (outcome := outcomes.get(ranked.label)) not in (Outcome.PASS, None):
            faults.append(f"{ranked.label} cannot be ranked, as its re-run is {outcome}")
        if len(ranked.scores) != criteria:
            faults.append(f"{ranked.label} has {len(ranked.scores)} scores for {criteria} criteria")
    if faults:
        raise Invalid(
            "invalid_ballot",
            f"The ballot is incomplete: {'; '.join(faults)}.",
            remedy="Fix it and send it again. Your re-runs are kept.",
            rule="4.7",
            faults=faults,
        )
