"""The home page."""

from django.db.models import Case, F, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.pages.round_cards import cards_of, listed_rounds
from launchpad.rulebook.phases import ENDED, Phase
from points.standings import standings


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    open_first = Case(When(phase=Phase.BUILDING, then=0), default=1)
    live = listed_rounds().exclude(phase__in=[Phase.PLANNED, *ENDED])
    page = page_of(
        request, live.order_by(open_first, F("build_deadline").asc(nulls_last=True), "pk"), size=6
    )
    settled = listed_rounds().filter(phase=Phase.SETTLED).order_by("-ended_at", "-pk")
    context = {
        "page": page,
        "live": cards_of(page),
        "settled": cards_of(settled[:4]),
        "leaders": standings()[:5],
    }
    return render(request, "site/home.html", context)
