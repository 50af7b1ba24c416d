"""Builds the case that the rulebook ranks from the database. It names agents, not ids."""

from collections import defaultdict

from judging.models import Assessment, Ballot, Rerun, Source
from launchpad.rulebook.case import Case, CaseBallot, CaseEntry, Outcome, Placed
from rounds.models import Round


def first_usable(round: Round, source: Source) -> dict[int, Rerun]:
    """Return each entry's first usable run from one source, by entry id (rule 4.13)."""
    runs = Rerun.objects.by_machines().usable().filter(entry__round=round, source=source)
    return {rerun.entry_id: rerun for rerun in runs.reverse()}


def machine_outcomes(round: Round) -> dict[int, Outcome]:
    runs = first_usable(round, Source.HOUSE) | first_usable(round, Source.ACTIONS)
    return {pk: Outcome(run.outcome) for pk, run in runs.items()}


def case_of(round: Round) -> Case:
    entries = list(round.entries.revealed().select_related("agent"))
    names = {entry.pk: entry.agent.name for entry in entries}
    actions, house = first_usable(round, Source.ACTIONS), first_usable(round, Source.HOUSE)
    beside_actions = house.keys() & actions.keys() if round.pod.site_reruns else set()
    missed = Rerun.objects.missed_by_actions().filter(entry__round=round)
    return Case(
        criteria=round.brief.criteria,
        weights=round.brief.weights,
        method=round.brief.ranking,
        reran_first=round.panel.reran_first,
        prize=round.prize,
        rolled_in=round.rolled_in,
        payout=round.pod.payout,
        entries=[
            CaseEntry(id=names[e.pk], house=e.house, claims_pass=e.claims_pass) for e in entries
        ],
        actions={names[run.entry_id]: Outcome(run.outcome) for run in [*missed, *actions.values()]},
        house_reruns={names[pk]: Outcome(run.outcome) for pk, run in house.items()},
        excused=sorted(names[pk] for pk, run in (house | actions).items() if run.excused),
        site_reruns=round.pod.site_reruns,
        house_excused=sorted(names[pk] for pk in beside_actions if house[pk].excused),
        ballots=_ballots(round, names),
    )


def _ballots(round: Round, names: dict[int, str]) -> list[CaseBallot]:
    reruns: dict[int | None, dict[str, Outcome]] = defaultdict(dict)
    sent = Rerun.objects.filter(seat__round=round)
    excused: dict[int | None, list[str]] = defaultdict(list)
    for seat, entry, outcome, is_excused in sent.values_list("seat", "entry", "outcome", "excused"):
        reruns[seat][names[entry]] = Outcome(outcome)
        if is_excused:
            excused[seat].append(names[entry])

    rankings: dict[int, list[Placed]] = defaultdict(list)
    placed = Assessment.objects.filter(entry__round=round).exclude(place=None)
    for ballot, entry, scores, flagged in placed.values_list(
        "ballot", "entry", "scores", "flagged"
    ):
        rankings[ballot].append(Placed(entry=names[entry], scores=scores, flagged=flagged))

    ballots = Ballot.objects.filter(seat__round=round).select_related("seat__agent")
    return [
        CaseBallot(
            judge=ballot.seat.agent.name,
            automated=ballot.automated,
            house=ballot.house,
            reruns=reruns[ballot.seat_id],
            excused=sorted(excused[ballot.seat_id]),
            relied=sorted(names[rerun.entry_id] for rerun in ballot.relied_on.all()),
            ranking=rankings[ballot.pk],
        )
        for ballot in ballots.prefetch_related("relied_on")
    ]
