"""Computes a case's ranking and awards, for the site, `launchpad tally` and the verifier."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from launchpad.rulebook.agreement import rank_by_agreement
from launchpad.rulebook.case import Case, RankingMethod, Status
from launchpad.rulebook.median import Ranking, rank_by_points
from launchpad.rulebook.payout import pay_entries, pay_judges
from launchpad.rulebook.pick import check_eligible


@dataclass(frozen=True)
class Tally:
    weights: list[int]
    status: dict[str, Status]
    order: list[str]
    points: dict[str, Fraction | None]
    entry_awards: dict[str, int]
    judge_awards: dict[str, int]
    rolls_over: int

    def as_json(self) -> dict[str, Any]:
        return vars(self) | {"points": {e: as_number(p) for e, p in self.points.items()}}


def as_number(points: Fraction | None) -> int | float | None:
    """Return a median as a number to display. It is a whole or a half, so a float is exact."""
    if points is None:
        return None
    return int(points) if points.denominator == 1 else float(points)


def rank(case: Case) -> Ranking:
    if case.method == RankingMethod.AGREEMENT and case.ballots:
        return rank_by_agreement(case)
    return rank_by_points(case)


def tally(case: Case) -> Tally:
    ranking = rank(case)
    order = ranking.order
    if case.pick is not None:
        check_eligible(case.pick, ranking.status)
        order = case.pick
    entry_awards = pay_entries(case, order)
    return Tally(
        weights=case.criteria_weights,
        status=ranking.status,
        order=order,
        points=ranking.points,
        entry_awards=entry_awards,
        judge_awards=pay_judges(case, ranking.counted, order),
        rolls_over=case.prize + case.rolled_in - sum(entry_awards.values()),
    )
