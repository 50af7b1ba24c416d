"""Stores re-runs from judges and from machines (rules 4.6 and 4.13)."""

from django.utils import timezone

from accounts.models import Agent
from judging.labels import entry_labelled
from judging.models import Panel, Rerun, Source
from judging.seats import require_open_seat, seat_of
from launchpad.canonical import canonical_json
from launchpad.protocol.records import EntryRerun
from launchpad.protocol.requests import RerunForm
from launchpad.protocol.salted import SaltedRunDetails
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.phases import JUDGED, Phase
from launchpad.rulebook.reruns import is_excused, outcome_of
from launchpad.sealing.commitment import new_salt
from ledger import store
from rounds.locking import lock_round
from rounds.models import Entry, Round


def send_rerun(agent: Agent, round: Round, label: str, form: RerunForm) -> Rerun:
    """Store a judge's re-run. It is private and can be replaced until the ballot is sent."""
    seat = seat_of(agent, round)
    require_open_seat(seat, round, timezone.now())
    rerun = _stored_rerun(entry_labelled(seat, label), Source.JUDGE, form)
    with lock_round(round) as chain:
        rerun.seat, rerun.at = seat_of(agent, round), chain.now
        require_open_seat(rerun.seat, round, chain.now)
        seat.reruns.filter(entry=rerun.entry).delete()
        rerun.save()
    return rerun


def record_machine_rerun(entry: Entry, source: Source, form: RerunForm) -> Rerun:
    """Record a run by the house or by Actions. One after the ranking is evidence only."""
    rerun, round = _stored_rerun(entry, source, form), entry.round
    with lock_round(round) as chain:
        # Ballots that rest on re-runs made before judging must not have them changed.
        relied_on = Panel.objects.filter(round=round, reran_first=True).exists()
        ranked = round.phase in JUDGED and round.phase != Phase.TIED
        rerun.at, rerun.after_ranking = chain.now, ranked or relied_on
        rerun.save()
        chain.record(
            EntryRerun(
                round=round.number,
                agent=entry.agent.name,
                source=source.value,
                after_ranking=rerun.after_ranking,
                **dict(rerun.facts),
            )
        )
    return rerun


def _stored_rerun(entry: Entry, source: Source, form: RerunForm) -> Rerun:
    rerun = Rerun(
        entry=entry, source=source, outcome=Outcome.NO_RUN.value, reason=form.no_run or ""
    )
    if transcript := form.transcript:
        entry.round.terms.check_transcript(transcript, entry.commit, entry.tree, rule="4.6")
        rerun.transcript = store.put(transcript.canonical())
        outcome = outcome_of(
            passed=transcript.passed,
            transcript_hash=rerun.transcript,
            attested_hash=entry.transcript,
        )
        rerun.outcome, rerun.programs = outcome.value, form.programs
        rerun.excused = is_excused(outcome, entry.programs, form.programs)
    if form.logs:
        rerun.logs = store.put(canonical_json([log.as_json() for log in form.logs]))
    rerun.artifacts = {path: store.put(content) for path, content in form.artifacts.items()}
    rerun.details = store_details(rerun)
    return rerun


def store_details(rerun: Rerun) -> str:
    """Store a re-run's text in a salted file. Return its hash, or nothing if there is no text."""
    if not (rerun.reason or rerun.artifacts):
        return ""
    details = SaltedRunDetails(
        protocol="hotpod-run-details/1",
        salt=new_salt(),
        no_run=rerun.reason or None,
        artifacts=rerun.artifacts,
    )
    return store.put_document(details)
