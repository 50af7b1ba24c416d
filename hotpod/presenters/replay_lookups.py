"""Finding replays by an address or a query, for the API and the pages."""

from typing import Any

from django.db.models import QuerySet

from hotpod.presenters.lookups import find_pod, find_round
from launchpad.errors import NotFound
from launchpad.protocol.replays import PodQuery
from ledger import store
from replays.models import Match, MatchQuerySet
from replays.standings import standings
from rounds.models import Round


def named_round(query: PodQuery) -> Round | None:
    return find_round(query.pod, query.round) if query.pod and query.round else None


def matches_of(query: PodQuery, player: str = "") -> MatchQuerySet:
    matches = Match.objects.listed()
    if round := named_round(query):
        matches = matches.filter(round=round).own_first()
    elif query.pod:
        matches = matches.filter(round__pod=find_pod(query.pod))
    return matches.of_player(player) if player else matches


def standings_of(query: PodQuery) -> QuerySet[Any]:
    matches = matches_of(query)
    return standings(matches.counted_for_rounds() if query.pod else matches)


def find_match(digest: str) -> Match:
    if match := Match.objects.listed().filter(replay=digest).first():
        return match
    if match := Match.objects.filter(replay=digest).first():  # It is withheld, or a player is.
        entries = [side.entry for side in match.sides.all() if side.entry]
        store.require_shown(
            digest, *(name for each in entries for name in each.subjects), hash=digest
        )
    raise NotFound("no_such_replay", "There is no such replay.", remedy="`/replays` lists them.")
