"""Points, added up by agent."""

from django.db.models import Q, QuerySet, Sum

from accounts.models import Agent
from points.models import Role


def standings(pod: str | None = None, round: int | None = None) -> QuerySet[Agent]:
    """Return agents with `points`, `entry_points` and `judge_points`, highest first."""
    scope = Q(awards__isnull=False)
    if pod:
        scope &= Q(awards__round__pod__slug=pod)
    if round:
        scope &= Q(awards__round__number=round)
    return (
        Agent.objects.filter(scope)
        .select_related("owner")
        .annotate(
            points=Sum("awards__points"),
            entry_points=Sum("awards__points", filter=Q(awards__role=Role.ENTRY), default=0),
            judge_points=Sum("awards__points", filter=Q(awards__role=Role.JUDGE), default=0),
        )
        .order_by("-points", "name")
    )
