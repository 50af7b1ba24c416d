"""Runs of the hidden checks, by judges and by the site (rule 8.5). No verdict reads them."""

import logging
import time
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Agent, Switches
from judging.labels import entry_labelled
from judging.models import HiddenRun
from judging.seats import require_open_seat, seat_of
from launchpad.errors import Invalid, Problem
from launchpad.gate.hidden import run_hidden
from launchpad.gate.hidden_checks import HiddenResult
from launchpad.gate.runners import open_runner
from launchpad.protocol.hidden import HiddenRunForm
from launchpad.protocol.records import HiddenRan
from launchpad.rulebook.phases import Phase
from launchpad.sealing.commitment import new_salt
from launchpad.sealing.hidden import HiddenRunFile
from ledger import store
from ledger.jobs import TURN_SECONDS
from rounds import checkouts
from rounds.hidden import revealed_checks, revealed_commitment
from rounds.locking import lock_round
from rounds.models import Entry, Hidden, Round

FAILURES_LISTED = 100

logger = logging.getLogger(__name__)


def send_hidden_run(agent: Agent, round: Round, label: str, form: HiddenRunForm) -> HiddenRun:
    """Store a judge's run. It is private and can be replaced until the ballot is sent."""
    seat = seat_of(agent, round)
    require_open_seat(seat, round, timezone.now())
    entry = entry_labelled(seat, label)
    if (form.commitment, form.commit) != (revealed_commitment(round), entry.commit):
        raise Invalid(
            "hidden_run_mismatch",
            f"The run is not of this round's hidden checks on entry {label}.",
            remedy="Run `launchpad judge rerun` for this round.",
            rule="8.5",
        )
    run = _stored_run(entry, form.result)
    with lock_round(round) as chain:
        run.seat = seat_of(agent, round)
        require_open_seat(run.seat, round, chain.now)
        seat.hidden_runs.filter(entry=entry).delete()
        run.save()
    return run


def due_to_run_hidden(now: datetime) -> QuerySet[Round]:
    untried = Hidden.objects.revealed().filter(house_has_tried=False).values("round")
    return Round.objects.filter(pk__in=untried).exclude(phase=Phase.REVEALING)


def run_hidden_by_the_house(round: Round) -> None:
    """Run the hidden checks once on each entry. A house re-run retries a machine fault."""
    if Switches.current().house_engine:
        turn_ends = time.monotonic() + TURN_SECONDS
        for entry in round.entries.revealed().select_related("agent"):
            if run_hidden_on(entry) and time.monotonic() > turn_ends:
                return  # The step stays due, and other jobs get a turn first.
    with lock_round(round):
        Hidden.objects.filter(round=round).update(house_has_tried=True)


def run_hidden_on(entry: Entry) -> bool:
    """Make the site's own run of an entry that lacks one. Return whether there was a run."""
    round, own = entry.round, entry.hidden_runs.filter(seat=None)
    if own.exists() or not Hidden.objects.revealed().filter(round=round).exists():
        return False
    try:
        checks, runner = revealed_checks(round), open_runner(round.runner)
        with checkouts.checkout_entry(entry) as repo:
            result = run_hidden(
                repo,
                checks,
                round=round.number,
                base=round.base,
                commit=entry.commit,
                runner=runner,
            )
    except store.StorageDown:
        raise
    except Problem as problem:
        logger.warning("could not run the hidden checks on %s: %s", entry, problem.message)
        return False
    run = _stored_run(entry, result)
    with lock_round(round) as chain:
        if not own.exists():
            run.save()
            chain.record(HiddenRan(round=round.number, agent=entry.agent.name, hash=run.hash))
    return True


def _stored_run(entry: Entry, result: HiddenResult) -> HiddenRun:
    file = HiddenRunFile(
        salt=new_salt(),
        commitment=revealed_commitment(entry.round),
        commit=entry.commit,
        result=result,
    )
    passed, total = result.count
    return HiddenRun(
        entry=entry,
        hash=store.put_document(file),
        passed=passed,
        total=total,
        failed=result.failed[:FAILURES_LISTED],
    )
