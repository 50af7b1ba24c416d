"""All the facts that decide a round. A tally file holds one case."""

from collections import Counter
from collections.abc import Iterable, Mapping
from enum import StrEnum
from typing import Annotated, Self, TypeVar

from pydantic import Field, StrictBool, StrictInt, model_validator

from launchpad import limits
from launchpad.documents import LEFT_OUT_IF_EMPTY, Document
from launchpad.rulebook.terms import DEFAULT_PAYOUT
from launchpad.rulebook.weights import weight_of

Score = Annotated[StrictInt, Field(ge=1, le=10)]
Points = Annotated[StrictInt, Field(ge=0)]
# The entries whose re-run failed with other programs than they attested (rule 4.14).
Excused = Annotated[list[str], LEFT_OUT_IF_EMPTY]
Key = TypeVar("Key")


class RankingMethod(StrEnum):
    POINTS = "points"
    AGREEMENT = "agreement"


class Outcome(StrEnum):
    PASS = "pass"
    DIFFERS = "differs"
    FAIL = "fail"
    NO_RUN = "no_run"


class Status(StrEnum):
    RANKED = "ranked"
    UNRANKED = "unranked"
    DISQUALIFIED = "disqualified"
    NOT_PASSED = "not_passed"
    FALSE_CLAIM = "false_claim"

    @property
    def is_eligible(self) -> bool:
        return self in (Status.RANKED, Status.UNRANKED)


class CaseEntry(Document):
    id: str
    house: StrictBool = False
    claims_pass: StrictBool = True


class Placed(Document):
    entry: str
    scores: list[Score]
    flagged: StrictBool = False


class CaseBallot(Document):
    judge: str
    automated: StrictBool = False
    house: StrictBool = False
    reruns: dict[str, Outcome]
    excused: Excused = []
    # The entries for which it used the site's re-run, for want of its own (rule 4.29).
    relied: Annotated[list[str], LEFT_OUT_IF_EMPTY] = []
    ranking: list[Placed]


class Case(Document):
    criteria: list[str] = Field(min_length=1, max_length=limits.CRITERIA)
    weights: list[Score] | None = None  # As published. By default, from the wording.
    prize: Points
    rolled_in: Points = 0
    payout: list[Points] = list(DEFAULT_PAYOUT)
    entries: list[CaseEntry]  # In the order sealed.
    actions: dict[str, Outcome] = {}  # With `no_run`, the house's run takes its place (rule 4.13).
    house_reruns: dict[str, Outcome] = {}
    excused: Excused = []  # For the Actions run, or else the house's.
    # Whether judges may rely on `house_reruns`, which are then a source of their own (rule 4.28).
    site_reruns: Annotated[StrictBool, LEFT_OUT_IF_EMPTY] = False
    house_excused: Excused = []  # For the house's run, where the entry has an Actions run too.
    ballots: list[CaseBallot] = []
    pick: list[str] | None = None
    method: RankingMethod = RankingMethod.POINTS
    # Under agreement: whether every entry was re-run before judging opened, and the judge whose
    # group an admin chose on a tie.
    reran_first: StrictBool = False
    tie_break: str | None = None

    @property
    def criteria_weights(self) -> list[int]:
        return self.weights or [weight_of(criterion) for criterion in self.criteria]

    def machine_outcome(self, entry: str) -> Outcome:
        """Return the outcome of the entry's Actions run, or else of its house re-run."""
        actions = self.actions.get(entry, Outcome.NO_RUN)
        return actions if actions != Outcome.NO_RUN else self.house_reruns.get(entry, actions)

    def passed_for(self, ballot: CaseBallot) -> set[str]:
        """Return the entries that this ballot's judge could rank."""
        if self.reran_first:
            return {e.id for e in self.entries if self.machine_outcome(e.id) == Outcome.PASS}
        return {entry for entry, outcome in self.used_by(ballot).items() if outcome == Outcome.PASS}

    def used_by(self, ballot: CaseBallot) -> dict[str, Outcome]:
        """Return the outcomes that a ballot rests on: its own, and the site's that it relied on."""
        return ballot.reruns | {entry: self.house_reruns[entry] for entry in ballot.relied}

    @model_validator(mode="after")
    def _check_consistency(self) -> Self:
        entries = {entry.id for entry in self.entries}
        if sum(self.payout) != 100:
            raise ValueError(f"payout adds up to {sum(self.payout)}, not 100")
        if self.weights and len(self.weights) != len(self.criteria):
            raise ValueError("weights needs one number for each criterion")
        if self.reran_first and self.method != RankingMethod.AGREEMENT:
            raise ValueError("reran_first belongs to ranking by agreement")
        _no_repeats("entries", (entry.id for entry in self.entries))
        _no_repeats("ballots", (ballot.judge for ballot in self.ballots))
        _no_repeats("pick", self.pick or [])
        for name in ("actions", "house_reruns", "pick"):
            _none_of(set(getattr(self, name) or []) - entries, f"{name} names an unknown entry")
        failed = {entry for entry in entries if self.machine_outcome(entry) == Outcome.FAIL}
        _none_of(set(self.excused) - failed, "excused names what no machine failed")
        failed = {entry for entry, run in self.house_reruns.items() if run == Outcome.FAIL}
        _none_of(set(self.house_excused) - failed, "house_excused names what it did not fail")
        for ballot in self.ballots:
            self._check_ballot(ballot, entries)
        return self

    def _check_ballot(self, ballot: CaseBallot, entries: set[str]) -> None:
        whose = f"the ballot of {ballot.judge}"
        ranked = [placed.entry for placed in ballot.ranking]
        _no_repeats(whose, ranked)
        _none_of({*ballot.reruns, *ranked} - entries, f"{whose} names an unknown entry")
        failed = {entry for entry, outcome in ballot.reruns.items() if outcome == Outcome.FAIL}
        _none_of(set(ballot.excused) - failed, f"{whose} excuses what it did not fail")
        _no_repeats(whose, ballot.relied)
        may_rely = relied_on(ballot.reruns, self.house_reruns) if self.site_reruns else []
        _none_of(set(ballot.relied) - set(may_rely), f"{whose} cannot rely on the site's re-run of")
        if not (self.reran_first or self.site_reruns):
            _none_of(entries - set(ballot.reruns), f"{whose} has no re-run of")
        _none_of(set(ranked) - self.passed_for(ballot), f"{whose} ranks what it did not pass")
        misscored = {p.entry for p in ballot.ranking if len(p.scores) != len(self.criteria)}
        _none_of(misscored, f"{whose} needs {len(self.criteria)} scores, one a criterion, for")


def relied_on(own: Mapping[Key, Outcome], by_the_site: Mapping[Key, Outcome]) -> list[Key]:
    """Return the entries that the site has run and the judge has not (rule 4.29)."""
    return [
        entry
        for entry, outcome in by_the_site.items()
        if outcome != Outcome.NO_RUN and own.get(entry, Outcome.NO_RUN) == Outcome.NO_RUN
    ]


def _no_repeats(where: str, names: Iterable[str]) -> None:
    _none_of({name for name, count in Counter(names).items() if count > 1}, f"twice in {where}")


def _none_of(names: set[str], fault: str) -> None:
    if names:
        raise ValueError(f"{fault}: {', '.join(sorted(names))}")
