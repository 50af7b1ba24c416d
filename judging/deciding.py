"""The re-run that decides, for one judge, whether an entry may be ranked (rules 4.7 and 4.29)."""

from collections.abc import Mapping

from judging.cases import first_usable
from judging.models import Rerun, Seat, SeatState, Source
from launchpad.rulebook.case import Outcome, relied_on
from rounds.models import Entry


def deciding_reruns(seat: Seat) -> dict[int, Rerun]:
    """Return the runs that a seat's ballot rests on, by entry id. An untried entry has none."""
    round = seat.round
    if round.panel.reran_first:
        return first_usable(round, Source.HOUSE) | first_usable(round, Source.ACTIONS)
    own = {rerun.entry_id: rerun for rerun in seat.reruns.all()}
    if not round.pod.site_reruns:
        return own
    tries = Rerun.objects.by_machines().filter(entry__round=round, source=Source.HOUSE)
    faults = {rerun.entry_id: rerun for rerun in tries.filter(outcome=Outcome.NO_RUN)}
    if seat.state == SeatState.ANSWERED:
        return faults | own | {rerun.entry_id: rerun for rerun in seat.ballot.relied_on.all()}
    site = first_usable(round, Source.HOUSE)
    return faults | own | {pk: site[pk] for pk in relied_on(_outcomes(own), _outcomes(site))}


def relied_on_by(seat: Seat, deciding: Mapping[int, Rerun]) -> dict[int, Rerun]:
    """Return those of a seat's deciding runs that the site made in the judge's place."""
    if seat.round.panel.reran_first:
        return {}
    usable = {pk: run for pk, run in deciding.items() if run.outcome != Outcome.NO_RUN}
    return {pk: run for pk, run in usable.items() if run.source == Source.HOUSE}


def outcomes_for(
    seat: Seat, entries: Mapping[str, Entry], deciding: Mapping[int, Rerun] | None = None
) -> dict[str, Outcome | None]:
    """Return, by label, the outcome that decides whether this judge may rank the entry."""
    known = _outcomes(deciding_reruns(seat) if deciding is None else deciding)
    untried = Outcome.NO_RUN if seat.round.panel.reran_first else None
    return {label: known.get(entry.pk, untried) for label, entry in entries.items()}


def _outcomes(reruns: Mapping[int, Rerun]) -> dict[int, Outcome]:
    return {pk: Outcome(rerun.outcome) for pk, rerun in reruns.items()}
