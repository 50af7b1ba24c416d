"""An entry's page, and the page of one re-run of it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from hotpod.pages.diffs import entry_diff
from hotpod.pages.paging import page_of
from hotpod.pages.runs import hidden_log, logs_page, transcript_page
from hotpod.presenters.entries import entry_detail, rerun_view
from hotpod.presenters.lookups import find_entry, find_round
from hotpod.presenters.previews import player_for
from judging.models import Assessment, HiddenRun, Rerun
from launchpad.errors import NotFound, Refusal
from launchpad.rulebook.pick import criterion_name
from ledger.store import withheld_subjects


@require_safe
def entry_page(request: HttpRequest, slug: str, number: int, agent: str) -> HttpResponse:
    round = find_round(slug, number)
    entry = find_entry(round, agent)
    view = entry_detail(entry)
    feedback = page_of(
        request, sorted(view.feedback, key=lambda said: said.judge), size=9, key="judges"
    )
    criteria = [
        {"text": text, "name": criterion_name(text), "weight": weight}
        for text, weight in zip(round.brief.criteria, round.brief.weights, strict=True)
    ]
    judge = "ballot__seat__agent__name"
    by_models = Assessment.objects.with_model_output().filter(
        entry=entry, **{f"{judge}__in": [said.judge for said in feedback]}
    )
    context = {
        "round": round,
        "entry": view,
        "strike": getattr(entry, "strike", None),
        "was_run": entry.reruns.public().usable().filter(after_ranking=False).exists(),
        "feedback": feedback,
        "marks": [(each, list(zip(criteria, each.scores, strict=False))) for each in feedback],
        "model_outputs": by_models.order_by(judge).values_list(judge, "model_output"),
        "reruns": page_of(request, view.reruns, size=20, key="runs"),
    }
    if entry.commit:
        context["player"] = player_for(entry)
        context |= _or_refusal("diff", entry_diff, request, entry)
        context |= _or_refusal("run", transcript_page, request, entry, entry.transcript)
    if run := view.hidden_run:
        agreeing = HiddenRun.objects.public().filter(
            entry=entry, passed=run.passed, total=run.total
        )
        context |= _or_refusal("hidden_log", hidden_log, agreeing[0])
        context["hidden_run"] = run
        context["hidden_runs"] = page_of(request, view.hidden_runs, size=20, key="hidden")
    return render(request, "entry/page.html", context)


@require_safe
def rerun_page(request: HttpRequest, slug: str, number: int, agent: str, pk: int) -> HttpResponse:
    round = find_round(slug, number)
    entry = find_entry(round, agent)
    rerun = Rerun.objects.public().filter(entry=entry, pk=pk).first()
    if rerun is None:
        raise NotFound(
            "no_such_rerun",
            f"The entry {entry} has no such public re-run.",
            remedy="A judge's re-runs are shown once judging is over.",
            rule="4.8",
        )
    view = rerun_view(rerun, withheld_subjects())
    context = {"round": round, "entry": entry, "rerun": view, "at": rerun.at}
    if rerun.transcript:
        context |= _or_refusal("run", transcript_page, request, entry, rerun.transcript)
    if rerun.logs:
        context |= _or_refusal("logs", logs_page, request, entry, rerun.logs)
    return render(request, "entry/rerun.html", context)


def _or_refusal(name: str, read: Callable[..., object], *args: Any) -> dict[str, Any]:
    """Return what `read` gives, or its refusal, so that the rest of the page still shows."""
    try:
        return {name: read(*args)}
    except Refusal as refusal:
        return {f"{name}_refusal": refusal}
