"""Template tags and filters that show a round's matches."""

from django import template

from replays.league_views import public_league
from replays.models import UNBLINDED, Match
from rounds.models import Round

register = template.Library()

SHOWN_ON_A_ROUND = 6

register.simple_tag(public_league)


@register.simple_tag
def latest_matches(round: Round) -> list[Match]:
    # Beside the round's own page, an entrant's upload would tell a judge whose code is whose.
    if hasattr(round, "league") and is_blind(round):
        return []
    return list(Match.objects.listed().filter(round=round).own_first()[:SHOWN_ON_A_ROUND])


@register.filter
def is_blind(round: Round) -> bool:
    return round.phase not in UNBLINDED


@register.filter
def signed(score: int) -> str:
    return f"{score:+}".replace("-", "\N{MINUS SIGN}") if score else "0"
