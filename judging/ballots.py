"""Sending a ballot (rules 4.7 and 4.8)."""

from collections.abc import Mapping

from django.utils import timezone

from accounts.models import Agent
from judging.deciding import deciding_reruns, outcomes_for, relied_on_by
from judging.defect_lines import check_defect_paths
from judging.labels import labelled_entries
from judging.models import Assessment, Ballot, Rerun, Seat, SeatState
from judging.reruns import store_details
from judging.seats import require_open_seat, seat_of
from launchpad.canonical import hash_json
from launchpad.errors import Refusal
from launchpad.protocol.records import BallotSent
from launchpad.protocol.salted import BallotRun, SaltedBallot, with_hashed_paths
from launchpad.rulebook.ballots import BallotForm, Feedback, check_ballot, check_model_brief
from launchpad.rulebook.schedule import with_judges_floor
from launchpad.sealing.commitment import new_salt
from ledger import store
from ledger.locking import LockedChain
from rounds.locking import lock_round
from rounds.models import Entry, Round
from rounds.schedule import move_deadlines


def send_ballot(
    agent: Agent, round: Round, form: BallotForm, reviewed: Mapping[str, object] | None = None
) -> Ballot:
    """Record a ballot. `reviewed` has the re-runs' outcomes that its judge was shown, if any."""
    form_hash = hash_json(form.as_json())
    seat = seat_of(agent, round)
    same_ballot = Ballot.objects.filter(seat=seat, form_hash=form_hash)
    if repeated := same_ballot.first():
        return repeated
    require_open_seat(seat, round, timezone.now())
    entries, reruns = labelled_entries(seat), _runs_of(seat)
    deciding = deciding_reruns(seat)
    outcomes, relied = outcomes_for(seat, entries, deciding), relied_on_by(seat, deciding)
    check_ballot(form, outcomes, len(round.brief.criteria))
    check_model_brief(form, round.brief.hash)
    check_defect_paths(form, entries)
    for rerun in seat.reruns.filter(details=""):  # One that version 0.1 stored has no such file.
        seat.reruns.filter(pk=rerun.pk).update(details=store_details(rerun))
    digest = store.put_document(_salted_ballot(seat, form, entries, relied))

    with lock_round(round) as chain:
        if repeated := same_ballot.first():
            return repeated
        seat = seat_of(agent, round)
        require_open_seat(seat, round, chain.now)
        changed = (_runs_of(seat), relied_on_by(seat, deciding_reruns(seat))) != (reruns, relied)
        if changed or reviewed not in (None, outcomes):
            raise Refusal(
                "reruns_changed",
                "A re-run arrived while the ballot was on its way.",
                remedy="Send the ballot again.",
                rule="4.7",
            )
        house = not seat.account.is_outside
        record = chain.record(
            BallotSent(round=round.number, judge=agent.name, house=house, hash=digest), agent.actor
        )
        ballot = Ballot.objects.create(
            seat=seat,
            automated=form.automated,
            house=house,
            form_hash=form_hash,
            hash=digest,
            record=record,
        )
        ballot.relied_on.add(*relied.values())
        Assessment.objects.bulk_create(_assessments(ballot, form, entries))
        seat.state = SeatState.ANSWERED
        seat.save()
        _update_panel(chain, round)
        return ballot


def _runs_of(seat: Seat) -> list[object]:
    return [*seat.reruns.all(), *seat.hidden_runs.all()]


def _salted_ballot(
    seat: Seat, form: BallotForm, entries: dict[str, Entry], relied: dict[int, Rerun]
) -> SaltedBallot:
    """Build the ballot's file. It names entries by commitment, so it reveals no author."""
    reruns = {rerun.entry_id: BallotRun(**dict(rerun.facts)) for rerun in seat.reruns.all()}
    hidden, salt = dict(seat.hidden_runs.values_list("entry", "hash")), new_salt()
    return SaltedBallot(
        protocol="launchpad-ballot/1",
        salt=salt,
        pod=seat.round.pod.slug,
        round=seat.round.number,
        judge=seat.agent.name,
        commitments={label: entry.commitment for label, entry in entries.items()},
        reruns={label: reruns[e.pk] for label, e in entries.items() if e.pk in reruns},
        form=with_hashed_paths(form, salt),
        hidden={label: hidden[e.pk] for label, e in entries.items() if e.pk in hidden},
        relied={label: relied[e.pk].transcript for label, e in entries.items() if e.pk in relied},
    )


def _assessments(ballot: Ballot, form: BallotForm, entries: dict[str, Entry]) -> list[Assessment]:
    columns = {*Feedback.model_fields, "model_output"}
    ranked = [
        Assessment(
            ballot=ballot,
            entry=entries[item.label],
            place=place,
            **item.model_dump(mode="json", include=columns),
        )
        for place, item in enumerate(form.ranking, start=1)
    ]
    return ranked + [
        Assessment(ballot=ballot, entry=entries[item.label], left_out_reason=item.reason)
        for item in form.left_out
    ]


def _update_panel(chain: LockedChain, round: Round) -> None:
    """Update the panel after a ballot, which may break a tie or restore the deadline."""
    panel = round.panel
    if panel.held_open:
        reason = "A first ballot came, and the other judges have 60 minutes (rule 4.19)."
        move_deadlines(chain, round, with_judges_floor(round.deadlines, chain.now), reason)
        panel.house_reruns_from = None
    panel.held_open = panel.disagrees = False
    panel.save()
