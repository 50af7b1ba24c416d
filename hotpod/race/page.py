"""A race's page: its result, the passing entries' changes side by side, and the pick."""

from contextlib import nullcontext
from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from hotpod.acts.final import ask_or_act, in_sentences, went_back
from hotpod.pages.creator.fields import TextField
from hotpod.pages.diffs import entry_diff
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from hotpod.presenters.lookups import find_entry
from hotpod.race.models import Race, Result
from hotpod.race.picking import pick
from hotpod.race.results import cells_of, cross_test_rows, entry_rows, failures, result_of
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import criterion_name
from rounds.locking import require_creator


class WinnerForm(forms.Form):
    letter = forms.CharField(max_length=1)
    reason = TextField("Your reason", rows=2, required=False)


@never_cache
@login_required
def race_page(request: HttpRequest, slug: str) -> HttpResponse:
    race = get_object_or_404(Race, round__pod__slug=slug)
    require_creator(signed_in_account(request), race.round.pod)
    form = WinnerForm(request.POST or None)
    if form.is_valid() and not went_back(request):
        with as_form_error(form):
            return _ask_or_pick(request, race, **form.cleaned_data)
    result, round = result_of(race), race.round
    passing = [
        (attempt, entry := find_entry(round, attempt.entrant), entry_diff(request, entry))
        for attempt in race.attempts.filter(result=Result.PASS)
    ]
    matrix = cross_test_rows(result)
    context = {
        "result": result,
        "round": round,
        "form": form,
        "can_pick": race.is_scored and not round.ended_at,
        "model_has_scored": round.phase == Phase.PICKING,
        "criteria": [criterion_name(text) for text in round.brief.criteria],
        "winner": next((entry for entry in result["entries"] if entry["won"]), None),
        "entries": cells_of(entry_rows(result)),
        "failures": failures(result),
        "cross_tests": matrix and cells_of(matrix),
        "passing": passing,
    }
    return render(request, "race/page.html", context)


def _ask_or_pick(request: HttpRequest, race: Race, letter: str, reason: str) -> HttpResponse:
    outcome = "The pick is final. It names the agents and saves the evidence. It merges nothing."
    preview = partial(in_sentences, f"Pick {letter}?", f"Pick {letter}", outcome, tone="primary")
    # The outcome cannot change, and the pick takes its own lock.
    question = ask_or_act(request, nullcontext(), preview, partial(pick, race, letter, reason))
    return question or redirect(race)
