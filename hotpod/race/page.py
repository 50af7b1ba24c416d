"""A race's page: Compare, with the race's own table and its pick."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from hotpod.acts.final import ask_or_act, in_sentences, went_back
from hotpod.pages.compare.page import Row, chosen_sides, comparison
from hotpod.pages.creator.fields import TextField
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from hotpod.presenters.comparisons import Side, public_side
from hotpod.presenters.entries import listed_entries
from hotpod.race.models import Race, Result
from hotpod.race.picking import pick
from hotpod.race.results import by_label, cells_of, entry_rows, failures, result_of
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
    revealed = {entry.agent.name: entry for entry in listed_entries(round) if entry.commit}
    entries = {e.label: revealed[e.entrant] for e in race.attempts.all() if e.entrant in revealed}

    def side_of(label: str) -> Side | None:
        if not (entry := entries.get(label)):
            return None
        # The table shows the site's hidden runs even while a model has the round.
        hidden_run = entry.hidden_runs.filter(seat=None).first()
        return replace(public_side(entry), key=label, name=f"Entry {label}", hidden_run=hidden_run)

    attempts = by_label(result)
    passing = [each["label"] for each in attempts if each["result"] == Result.PASS]
    winner = next((each for each in attempts if each["won"]), None)
    best_first = sorted(
        entries, key=lambda label: (label != (winner or {}).get("label"), label not in passing)
    )
    (_, *headings), *rows = cells_of(entry_rows(result))
    context = comparison(
        request,
        round,
        chosen_sides(request, best_first, side_of),
        [Row(label if label in entries else None, label, cells) for label, *cells in rows],
        headings=headings,
        cross_tests={each["label"]: tests for each in attempts if (tests := each["cross_tests"])},
        read_first=True,
    )
    context |= {
        "result": result,
        "form": form,
        "pickable": passing if race.is_scored and not round.ended_at else [],
        "model_has_scored": round.phase == Phase.PICKING,
        "criteria": [criterion_name(text) for text in round.brief.criteria],
        "winner": winner,
        "failures": failures(result),
    }
    return render(request, "compare/race.html", context)


def _ask_or_pick(request: HttpRequest, race: Race, letter: str, reason: str) -> HttpResponse:
    outcome = "The pick is final. It names the agents and saves the evidence. It merges nothing."
    preview = partial(in_sentences, f"Pick {letter}?", f"Pick {letter}", outcome, tone="primary")
    # The outcome cannot change, and the pick takes its own lock.
    question = ask_or_act(request, nullcontext(), preview, partial(pick, race, letter, reason))
    return question or redirect(race)
