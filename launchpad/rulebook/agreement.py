"""Ranking by the largest group of ballots that agree (rule 4.25)."""

from collections import defaultdict
from typing import NamedTuple

from launchpad.errors import Refusal
from launchpad.rulebook.case import Case, CaseBallot, Status
from launchpad.rulebook.median import Ranking, marks_by_entry, median, median_points
from launchpad.rulebook.reruns import is_false_claim, is_majority

PLACES_COMPARED = 3


class Statement(NamedTuple):
    passed: frozenset[str]
    flagged: frozenset[str]
    top: tuple[str, ...]


def statement_of(case: Case, ballot: CaseBallot) -> Statement:
    passed = case.passed_for(ballot) & {entry.id for entry in case.entries if entry.claims_pass}
    flagged = {placed.entry for placed in ballot.ranking if placed.flagged}
    eligible = passed - flagged
    order = [placed.entry for placed in ballot.ranking if placed.entry in eligible]
    return Statement(frozenset(passed), frozenset(flagged), tuple(order[:PLACES_COMPARED]))


def largest_groups(case: Case) -> list[list[CaseBallot]]:
    groups: dict[Statement, list[CaseBallot]] = defaultdict(list)
    for ballot in case.ballots:
        groups[statement_of(case, ballot)].append(ballot)
    size = max(map(len, groups.values()), default=0)
    return [group for group in groups.values() if len(group) == size]


def settling_group(case: Case) -> list[CaseBallot] | None:
    """Return the group of ballots that decides the ranking, or None while groups are tied."""
    groups = largest_groups(case)
    if len(groups) > 1:
        groups = [group for group in groups if any(b.judge == case.tie_break for b in group)]
    return groups[0] if groups else None


def rank_by_agreement(case: Case) -> Ranking:
    group = settling_group(case)
    if group is None:
        tied = " | ".join(", ".join(b.judge for b in group) for group in largest_groups(case))
        raise Refusal(
            "judges_tied",
            f"These groups of judges are tied: {tied}.",
            remedy="An admin breaks the tie by naming a judge in one of them.",
            rule="4.25",
        )
    agreed = statement_of(case, group[0])
    status = {}
    for entry in case.entries:
        if entry.id not in agreed.passed:
            claimed = is_false_claim(case, entry)
            status[entry.id] = Status.FALSE_CLAIM if claimed else Status.NOT_PASSED
        else:
            status[entry.id] = (
                Status.DISQUALIFIED if entry.id in agreed.flagged else Status.UNRANKED
            )

    marks = marks_by_entry(case, group)
    eligible = [entry for entry in status if status[entry].is_eligible]
    rest = [e for e in eligible if e not in agreed.top and is_majority(len(marks[e]), len(group))]
    rest.sort(key=lambda entry: median(mark.place for mark in marks[entry]))
    order = eligible if len(eligible) == 1 else [*agreed.top, *rest]
    return Ranking(
        status=status | dict.fromkeys(order, Status.RANKED),
        order=order,
        points={entry: median_points(marks[entry]) for entry in order},
        counted=group,
    )
