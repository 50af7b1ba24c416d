"""What a form would lead to, shown beside it as it is typed."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from hotpod.pages.creator.fields import criteria_in
from launchpad import limits
from launchpad.errors import Invalid
from launchpad.podfile import PodFile
from launchpad.rulebook.pick import criterion_name
from launchpad.rulebook.schedule import deadlines_from
from launchpad.rulebook.terms import PickRule
from launchpad.rulebook.weights import is_near_miss, weight_of


def weights_in(text: str | None) -> list[dict[str, Any]]:
    rows = [_weighed(criterion) for criterion in criteria_in(text or "")[: limits.CRITERIA]]
    total = sum(row["weight"] for row in rows)
    return [row | {"percent": round(100 * row["weight"] / total)} for row in rows]


def _weighed(criterion: str) -> dict[str, Any]:
    criterion = criterion[: limits.FEEDBACK_CHARACTERS]
    row = {"name": criterion_name(criterion) or criterion, "weight": 1}
    try:
        return row | {"weight": weight_of(criterion), "near_miss": is_near_miss(criterion)}
    except Invalid:
        return row | {"two_weights": True}


def first_schedule(pod: PodFile, now: datetime) -> Iterable[tuple[str, datetime]]:
    """Yield the times of round 1, if it is launched now and nothing holds it back."""
    now = now.replace(second=0, microsecond=0)
    opens = max(now + pod.windows.brief, pod.opens_at or now)
    deadlines = deadlines_from(opens, pod.windows, pod.pick)
    yield "Opens for entries", opens
    yield "Entries are sealed by", deadlines.build
    yield "Revealed by", deadlines.reveal
    yield "Judged by", deadlines.judges
    if pod.pick != PickRule.JUDGES:
        yield "You pick by", deadlines.pick


def first_awards(pod: PodFile) -> list[int]:
    return [pod.rounds[0].prize * percent // 100 for percent in pod.payout]


@login_required
@require_POST
def weights_preview(request: HttpRequest) -> HttpResponse:
    weights = weights_in(request.POST.get("criteria"))
    return render(request, "creator/weights.html", {"weights": weights})
