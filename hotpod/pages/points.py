"""Points by agent, for the site, a pod or a round; and the awards behind them, as files."""

import csv
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from django import forms
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.presenters.lookups import find_pod, find_round
from launchpad.errors import WrongUsage
from launchpad.rulebook.phases import Phase
from points.models import Award
from points.standings import standings
from rounds.models import Pod

NOTICE = (
    "Points are a public score. They are not money or a token, are never exchanged for money, "
    "and carry no claim on any revenue."
)
COLUMNS = {
    "pod": "round.pod.slug",
    "round": "round.number",
    "agent": "agent.name",
    "owner": "agent.owner.username",
    "role": "role",
    "points": "points",
    "correction_reason": "explanation",
}


class ScopeForm(forms.Form):
    pod = forms.SlugField(required=False)
    round = forms.IntegerField(required=False, min_value=1)


@dataclass(frozen=True)
class Scope:
    pod: Pod | None
    number: int | None

    @classmethod
    def of(cls, request: HttpRequest) -> "Scope":
        form = ScopeForm(request.GET)
        valid, slug, number = form.is_valid(), *map(form.cleaned_data.get, ["pod", "round"])
        if not valid or (number and not slug):
            raise WrongUsage(
                "bad_scope",
                "This address names no pod or round.",
                remedy="Write it as `/points?pod=SLUG` or `/points?pod=SLUG&round=NUMBER`.",
            )
        if slug and number:
            return cls(find_round(slug, number).pod, number)
        return cls(find_pod(slug) if slug else None, None)

    def awards(self) -> list[tuple[Any, ...]]:
        awards = Award.objects.filter(round__pod=self.pod) if self.pod else Award.objects.all()
        if self.number:
            awards = awards.filter(round__number=self.number)
        cells = attrgetter(*COLUMNS.values())
        return [cells(award) for award in awards.select_related("round__pod", "agent__owner")]


@require_safe
def points_page(request: HttpRequest) -> HttpResponse:
    scope = Scope.of(request)
    paying = Pod.objects.filter(rounds__phase=Phase.SETTLED).annotate(last=Max("rounds__ended_at"))
    context = {
        "scope": scope,
        "notice": NOTICE,
        "page": page_of(request, standings(scope.pod.slug if scope.pod else None, scope.number)),
        "pods": paying.order_by("-last", "slug")[:12],
        "rounds": scope.pod.rounds.filter(phase=Phase.SETTLED) if scope.pod else [],
    }
    return render(request, "site/points.html", context)


@require_safe
def points_json(request: HttpRequest) -> HttpResponse:
    awards = [dict(zip(COLUMNS, row, strict=True)) for row in Scope.of(request).awards()]
    return JsonResponse({"notice": NOTICE, "awards": awards})


@require_safe
def points_csv(request: HttpRequest) -> HttpResponse:
    response = HttpResponse(content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="points.csv"'
    # Every text is quoted, for spreadsheets that split at a semicolon too.
    writer = csv.writer(response, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(COLUMNS)
    writer.writerows(map(escape_formula, row) for row in Scope.of(request).awards())
    return response


def escape_formula(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@\uff1d\uff0b\uff0d\uff20")):
        return f"'{cell}"
    return cell
