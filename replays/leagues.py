"""Schedules a cogolf round's matches, and delays judging for them for a limited time."""

import secrets
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet

from launchpad.cogolf.league import pairings
from launchpad.errors import Invalid
from launchpad.podfile.league import MARK, league_terms
from launchpad.rulebook.phases import Phase
from launchpad.text import printable
from replays.models import League, Pairing, PairingState
from rounds.locking import lock_round
from rounds.models import Round

LONGEST_WAIT = timedelta(minutes=30)

_NEEDS_LEAGUE = Q(brief__text__icontains=MARK, league=None)


def due_to_draw_league(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(_NEEDS_LEAGUE, phase=Phase.REVEALED)


def draw_league(round: Round) -> None:
    with lock_round(round) as chain:
        if not due_to_draw_league(chain.now).contains(round):
            return
        try:
            league_terms(round.brief.text)
        except Invalid as refusal:
            League.objects.create(round=round, drawn_at=chain.now, note=printable(refusal.message))
            return
        league = League.objects.create(round=round, drawn_at=chain.now)
        # Shuffled, since a judge could read a public order off the schedule or the seeds.
        players = list(round.entries.revealed().filter(claims_pass=True))
        secrets.SystemRandom().shuffle(players)
        out, home = (1 + secrets.randbelow(2**32 - 1) for _ in range(2))
        Pairing.objects.bulk_create(
            Pairing(league=league, first=first, second=second, seed=seed)
            for one, other in pairings(players)
            for first, second, seed in ((one, other, out), (other, one, home))
        )


def not_awaiting_matches(rounds: QuerySet[Round], now: datetime) -> QuerySet[Round]:
    awaited = Pairing.objects.filter(
        league__round=OuterRef("pk"),
        league__drawn_at__gt=now - LONGEST_WAIT,
        state=PairingState.WAITING,
    )
    return rounds.exclude(_NEEDS_LEAGUE).exclude(Exists(awaited))
