"""The page that lists and filters the open rounds."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.pages.round_cards import cards_of, listed_rounds
from hotpod.presenters.round_lists import rounds_matching
from launchpad import limits
from launchpad.protocol.round_filter import RoundFilter


class Filter(forms.Form):
    search = forms.CharField(label="Words", max_length=100, required=False)
    runner = forms.ChoiceField(
        choices=[("", "Any"), ("container", "A container"), ("local", "Local")], required=False
    )
    min_prize = forms.IntegerField(
        label="Least prize", min_value=0, max_value=limits.PRIZE_POINTS, required=False
    )
    min_hours = forms.FloatField(
        label="Least hours left", min_value=0, max_value=limits.WINDOW_HOURS, required=False
    )


@require_safe
def round_list(request: HttpRequest) -> HttpResponse:
    form, rounds = Filter(request.GET), listed_rounds().none()
    if form.is_valid():
        wanted = RoundFilter(**{name: value for name, value in form.cleaned_data.items() if value})
        rounds = listed_rounds().filter(pk__in=rounds_matching(wanted).values("pk"))
    page = page_of(request, rounds.order_by("build_deadline", "pk"), size=24)
    context = {"form": form, "page": page, "cards": cards_of(page)}
    return render(request, "site/rounds.html", context)
