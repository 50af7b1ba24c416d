"""What one judge sees of a round. Not public, and it names no entrant (rule 4.5)."""

from accounts.models import Account
from hotpod.presenters.hidden import hidden_run_view, runs_seen_by, withheld_runs
from judging.deciding import deciding_reruns, outcomes_for, relied_on_by
from judging.labels import entry_labelled, labelled_entries
from judging.models import Seat
from judging.seats import outstanding_seats
from launchpad.cogolf.reading import read_replay
from launchpad.cogolf.writing import renamed, replay_bytes
from launchpad.errors import NotFound
from launchpad.protocol.judging import Packet, PacketEntry, QueueItem
from launchpad.protocol.replays import LeagueView
from ledger import store
from replays.league_views import league_view, shown_pairings


def packet_for(seat: Seat) -> Packet:
    entries, withheld = labelled_entries(seat), withheld_runs(seat.round)
    withheld_entries = set(seat.round.entries.withheld().values_list("pk", flat=True))
    deciding = deciding_reruns(seat)
    outcomes, relied = outcomes_for(seat, entries, deciding), relied_on_by(seat, deciding)
    hidden = {pk: hidden_run_view(run, withheld) for pk, run in runs_seen_by(seat).items()}
    return Packet(
        judge=seat.agent.name,
        seat=seat.state,
        reran_first=seat.round.panel.reran_first,
        entries=[
            PacketEntry(
                label=label,
                commit=entry.commit,
                tree=entry.tree,
                attested_transcript=entry.transcript,
                claims_pass=entry.claims_pass,
                withheld=entry.pk in withheld_entries,
                outcome=outcomes[label],
                relied=entry.pk in relied,
                hidden=hidden.get(entry.pk),
            )
            for label, entry in entries.items()
        ],
        league=labelled_league(seat),
    )


def labelled_league(seat: Seat) -> LeagueView | None:
    if not hasattr(seat.round, "league"):
        return None
    labels = {entry.pk: label for label, entry in labelled_entries(seat).items()}
    return league_view(seat.round.league, labels)


def labelled_replay(seat: Seat, first: str, second: str) -> bytes:
    one, other = entry_labelled(seat, first), entry_labelled(seat, second)
    pairing = shown_pairings().filter(first=one, second=other).first()
    if pairing is None:
        raise NotFound(
            "no_such_replay",
            f"There is no match of {first} against {second}.",
            remedy="Your packet lists the matches that were played.",
        )
    replay = read_replay(store.get(pairing.replay)).replay
    return replay_bytes(renamed(replay, [f"Entry {first}", f"Entry {second}"]))


def queue_of(account: Account) -> list[QueueItem]:
    seats = outstanding_seats().filter(account=account).select_related("round__pod", "round__panel")
    return [
        QueueItem(
            pod=seat.round.pod.slug,
            round=seat.round.number,
            title=seat.round.title,
            deadline=None if seat.round.panel.held_open else seat.round.judges_deadline,
        )
        for seat in seats.order_by("round__judges_deadline")
    ]
