"""House re-runs: before judging, in place of it, or after settlement (rules 4.26, 4.19 and 6.2)."""

import time
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.administration import admin_action
from accounts.models import Account, Switches
from judging.cases import case_of, machine_outcomes
from judging.closing import record_ranking
from judging.hidden import run_hidden_on
from judging.models import Panel, Rerun, Source
from judging.reruns import record_machine_rerun
from judging.start import start_judging
from launchpad.client.rerun import rerun_form
from launchpad.errors import Refusal
from launchpad.protocol.admin_records import AdminHouseRerun
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.phases import Phase
from ledger.jobs import TURN_SECONDS
from ledger.locking import LockedChain
from rounds import checkouts
from rounds.locking import lock_round, require_phase
from rounds.models import Entry, Round
from rounds.models.entries import entry_is_withheld

RETRY_AFTER = timedelta(hours=1)


def due_house_reruns(now: datetime) -> QuerySet[Round]:
    """Return the rounds that need house re-runs and no longer wait for GitHub Actions."""
    unrun = _claims_without_a_run().filter(round=OuterRef("pk"))
    wanted = Round.objects.filter(panel__house_reruns_from__isnull=False)
    return wanted.filter(Q(panel__house_reruns_from__lte=now) | ~Exists(unrun))


def _claims_without_a_run() -> QuerySet[Entry]:
    ran = Rerun.objects.by_machines().usable().filter(entry=OuterRef("pk"))
    claims = Entry.objects.revealed().filter(~Exists(ran), claims_pass=True)
    return claims.filter(~entry_is_withheld())


def rerun_by_the_house(round: Round) -> None:
    panel = Panel.objects.filter(round=round).first()
    if not (panel and (wanted_from := panel.house_reruns_from)):
        return
    if Switches.current().house_engine:
        turn_ends = time.monotonic() + TURN_SECONDS
        for entry in _entries_to_run(round, wanted_from):
            run_hidden_on(entry)  # First, so that a creator who ranks alone has its count.
            form = run_by_the_house(entry)
            if not (form.no_run and entry.reruns.filter(seat=None, reason=form.no_run).exists()):
                record_machine_rerun(entry, Source.HOUSE, form)
            if form.transcript and time.monotonic() > turn_ends:
                return  # The step stays due, and other jobs get a turn first.
    with lock_round(round) as chain:
        if round.panel.house_reruns_from == wanted_from:
            _advance(chain, round)


def request_house_rerun(admin: Account, reason: str, round: Round) -> None:
    with (
        lock_round(round) as chain,
        admin_action(admin, AdminHouseRerun(reason=reason, round=str(round))),
    ):
        require_phase(round, Phase.SETTLED, to="be re-run by the house", rule="6.2")
        panel = Panel.objects.filter(round=round)
        if not Switches.current().house_engine or not panel.update(house_reruns_from=chain.now):
            raise Refusal(
                "nothing_to_rerun",
                f"Round {round} has no entry, or the switch house_engine is off.",
                remedy="Turn that switch on, and choose a round that had entries.",
                rule="6.2",
            )


def _entries_to_run(round: Round, wanted_from: datetime) -> QuerySet[Entry]:
    """Return the entries that still need a run, so that a restarted worker resumes."""
    done = Rerun.objects.filter(entry__round=round, source=Source.HOUSE, at__gte=wanted_from)
    entries = round.entries.revealed().select_related("agent")
    if round.phase != Phase.SETTLED:
        entries = entries.exclude(pk__in=machine_outcomes(round))
    return entries.exclude(pk__in=done.usable().values("entry"))


def run_by_the_house(entry: Entry) -> RerunForm:
    try:
        with checkouts.checkout_entry(entry) as repo:
            attested = bool(entry.programs)
            return rerun_form(repo, entry.round.terms, entry.commit, with_programs=attested)
    except Refusal as withheld:
        return RerunForm(no_run=withheld.message)


def _advance(chain: LockedChain, round: Round) -> None:
    """Advance the round. An entry that the house could not run is left to the judges."""
    panel = round.panel
    has_gaps = _claims_without_a_run().filter(round=round).exists()
    if round.phase == Phase.REVEALED:
        panel.reran_first = not has_gaps
    panel.held_open = has_gaps and round.phase in (Phase.RERUNNING, Phase.JUDGING)
    panel.house_reruns_from = chain.now + RETRY_AFTER if panel.held_open else None
    panel.save()
    if round.phase == Phase.RERUNNING and has_gaps:
        start_judging(chain, round)
    elif round.phase == Phase.RERUNNING:
        record_ranking(chain, round, case_of(round))
