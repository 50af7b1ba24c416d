"""Who is paid what (rules 5.1 to 5.6)."""

from collections.abc import Iterable, Sequence

from launchpad.rulebook.case import Case, CaseBallot, Outcome

JUDGES_PERCENT = 10


def pay_entries(case: Case, order: Sequence[str]) -> dict[str, int]:
    pot = case.prize + case.rolled_in
    house = {entry.id for entry in case.entries if entry.house}
    outside = [entry for entry in order if entry not in house]
    shares = {
        entry: pot * percent // 100 for entry, percent in zip(outside, case.payout, strict=False)
    }
    return {entry: points for entry, points in shares.items() if points}


def pay_judges(case: Case, counted: Sequence[CaseBallot], order: Sequence[str]) -> dict[str, int]:
    ranking_ballots = [ballot for ballot in case.ballots if ballot.ranking]
    if len(ranking_ballots) == 1 and not (
        order and order[0] in case.passed_for(ranking_ballots[0])
    ):
        return {}
    paid = sorted(ballot.judge for ballot in counted if ballot.ranking and not ballot.house)
    each = case.prize * JUDGES_PERCENT // 100 // len(paid) if paid else 0
    return dict.fromkeys(paid, each) if each else {}


def may_strike(points_paid: int, house_reruns: Iterable[Outcome]) -> bool:
    """Tell whether a correction may strike an entry (rule 6.2).

    `house_reruns` are the outcomes of its house re-runs since the ranking, oldest first.
    """
    completed = [outcome for outcome in house_reruns if outcome != Outcome.NO_RUN]
    return points_paid > 0 and completed[-1:] == [Outcome.FAIL]


def corrections(paid: dict[str, int], owed: dict[str, int]) -> dict[str, int]:
    """Return the points that each entry gains or loses in a correction (rule 6.2)."""
    changes = {entry: owed.get(entry, 0) - paid.get(entry, 0) for entry in paid | owed}
    return {entry: change for entry, change in changes.items() if change}
