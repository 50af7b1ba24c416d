"""Ranking by the median of the judges' points (rules 4.9 to 4.12 and 4.16)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from launchpad.rulebook.case import Case, CaseBallot, Status
from launchpad.rulebook.reruns import is_false_claim, is_majority, passes


@dataclass(frozen=True)
class Ranking:
    status: dict[str, Status]
    order: list[str]
    points: dict[str, Fraction | None]
    counted: list[CaseBallot]  # The ballots that share the judges' pay.


@dataclass(frozen=True)
class Mark:
    """What one judge gave one entry."""

    points: int
    place: int


def median(values: Iterable[int]) -> Fraction:
    ordered = sorted(values)
    return Fraction(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2], 2)


def points_from(scores: Sequence[int], weights: Sequence[int]) -> int:
    return sum(score * weight for score, weight in zip(scores, weights, strict=True))


def marks_by_entry(case: Case, ballots: Iterable[CaseBallot]) -> dict[str, list[Mark]]:
    weights = case.criteria_weights
    marks: dict[str, list[Mark]] = defaultdict(list)
    for ballot in ballots:
        for place, placed in enumerate(ballot.ranking, start=1):
            marks[placed.entry].append(Mark(points_from(placed.scores, weights), place))
    return marks


def median_points(marks: Sequence[Mark]) -> Fraction | None:
    return median(mark.points for mark in marks) if marks else None


def rank_by_points(case: Case) -> Ranking:
    status = _status_before_ranking(case)
    eligible = [entry for entry in status if status[entry].is_eligible]

    scoring = _scoring_ballots(case)
    marks = marks_by_entry(case, scoring)
    could_score = Counter(entry for ballot in scoring for entry in case.passed_for(ballot))
    if len(eligible) == 1:
        order = eligible
    else:
        scored = [entry for entry in eligible if is_majority(len(marks[entry]), could_score[entry])]
        # The sort is stable, so a tie that remains keeps the order of sealing.
        order = sorted(scored, key=lambda entry: _best_first(marks[entry]))

    return Ranking(
        status=status | dict.fromkeys(order, Status.RANKED),
        order=order,
        points={entry: median_points(marks[entry]) for entry in order},
        counted=case.ballots,
    )


def median_places(case: Case) -> dict[str, Fraction]:
    """Return each entry's median place, which breaks a tie on points (rule 4.12)."""
    marks = marks_by_entry(case, _scoring_ballots(case))
    return {entry: _best_first(given)[1] for entry, given in marks.items()}


def _scoring_ballots(case: Case) -> list[CaseBallot]:
    return [ballot for ballot in case.ballots if not _had_nothing_to_compare(case, ballot)]


def _best_first(marks: Sequence[Mark]) -> tuple[Fraction, Fraction]:
    return -median(mark.points for mark in marks), median(mark.place for mark in marks)


def _had_nothing_to_compare(case: Case, ballot: CaseBallot) -> bool:
    return ballot.automated and len(case.passed_for(ballot)) == 1


def _status_before_ranking(case: Case) -> dict[str, Status]:
    """Return each entry's status before the ranking."""
    placings = [placed for ballot in case.ballots for placed in ballot.ranking]
    rankers = Counter(placed.entry for placed in placings)
    flags = Counter(placed.entry for placed in placings if placed.flagged)
    status = {}
    for entry in case.entries:
        if not passes(case, entry):
            claimed = is_false_claim(case, entry)
            status[entry.id] = Status.FALSE_CLAIM if claimed else Status.NOT_PASSED
        elif is_majority(flags[entry.id], rankers[entry.id]):
            status[entry.id] = Status.DISQUALIFIED
        else:
            status[entry.id] = Status.UNRANKED
    return status
