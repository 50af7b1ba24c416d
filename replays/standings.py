"""How each player has done, by the name that its replays give it."""

from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from replays.models import Ending, Match, Side


def standings(matches: QuerySet[Match]) -> QuerySet[Side, dict[str, Any]]:
    """Return the standings, best first, without faulty, empty and self-played matches."""
    finished = matches.exclude(ending=Ending.HARNESS_FAULT).exclude(holes_played=0)
    same_name = Side.objects.filter(match=OuterRef("match"), name=OuterRef("name"))
    against_itself = Exists(same_name.exclude(slot=OuterRef("slot")))
    by_name = Side.objects.filter(~against_itself, match__in=finished).values("name")
    rows: QuerySet[Side, Any] = by_name.annotate(
        played=Count("pk"),
        won=Count("pk", filter=Q(score__gt=0)),
        drawn=Count("pk", filter=Q(score=0)),
        lost=Count("pk", filter=Q(score__lt=0)),
        margin=Sum("score"),
    )
    return rows.order_by("-won", "-margin", "name")
