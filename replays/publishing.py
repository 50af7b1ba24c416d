"""Publishes a round's matches under the entrants' names, once judging is no longer blind."""

from datetime import datetime

from django.db.models import QuerySet

from launchpad.cogolf.reading import read_replay
from launchpad.cogolf.writing import renamed, replay_bytes
from launchpad.protocol.records import ReplayPlayed
from ledger import store
from ledger.locking import lock_chain
from replays.league_views import shown_pairings
from replays.matches import create_match, same_match
from replays.models import UNBLINDED, Match, Pairing
from rounds.locking import lock_round
from rounds.models import Round


def due_to_publish(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(pk__in=_unpublished().values("league__round"))


def publish_matches(round: Round) -> None:
    for pairing in _unpublished().filter(league__round=round).order_by("pk"):
        entries = [pairing.first, pairing.second]
        names = [entry.agent.name for entry in entries]
        replay = renamed(read_replay(store.get(pairing.replay)).replay, names)
        digest = store.put(replay_bytes(replay))
        copies = Match.objects.filter(replay__in=[digest, same_match(replay) or digest])
        with lock_round(round), lock_chain() as chain:
            if _unpublished().contains(pairing):
                copies.delete()  # A judge may have renamed and uploaded its own copy.
                pairing.match = create_match(
                    chain, digest, replay.result, round=round, entries=entries
                )
                pairing.save(update_fields=["match"])
                chain.record(ReplayPlayed(replay=digest, pod=round.pod.slug, round=round.number))


def _unpublished() -> QuerySet[Pairing]:
    return shown_pairings().filter(match=None, league__round__phase__in=UNBLINDED)
