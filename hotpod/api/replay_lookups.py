"""From an address or a query to replays' rows, for the API and the pages."""

from django.db.models import QuerySet

from hotpod.lookups import find_round
from launchpad.errors import NotFound
from launchpad.protocol.replays import RoundQuery
from ledger import store
from replays.models import Match
from rounds.models import Round


def named_round(query: RoundQuery) -> Round | None:
    return find_round(query.pod, query.round) if query.pod and query.round else None


def matches_of(round: Round | None, player: str = "") -> QuerySet[Match]:
    matches = Match.objects.listed()
    if round:
        matches = matches.filter(round=round)
    return matches.of_player(player) if player else matches


def find_match(digest: str) -> Match:
    if match := Match.objects.listed().filter(replay=digest).first():
        return match
    if match := Match.objects.filter(replay=digest).first():  # It is withheld, or a player is.
        entries = [side.entry for side in match.sides.all() if side.entry]
        store.require_shown(
            digest, *(name for each in entries for name in each.subjects), hash=digest
        )
    raise NotFound("no_such_replay", "There is no such replay.", remedy="`/replays` lists them.")
