"""A pod's and a round's management pages: their state, and the forms that apply now."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from hotpod.acts.final import ask_or_act, went_back
from hotpod.pages.creator import editing, finishing, picking, scheduling, writing
from hotpod.pages.creator.actions import Action, PodAction, RoundAction
from hotpod.pages.creator.previews import weights_in
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from hotpod.pages.timeline import running_deadline, stages_of
from hotpod.presenters.entries import entry_view, listed_entries
from hotpod.presenters.hidden import (
    hidden_run_view,
    hidden_view,
    runs_seen_by_creator,
    withheld_runs,
)
from hotpod.presenters.lookups import find_pod, find_round
from hotpod.presenters.progress import what_happens_next
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.rulebook.phases import Phase
from ledger.store import withheld_subjects
from points.picks import AWAITING_PICK
from rounds.announcements import latest_announcements
from rounds.locking import require_creator
from rounds.models import Pod, Round

POD_ACTIONS: list[type[PodAction]] = [writing.Announce, writing.AppendRound, editing.EditPod]
ROUND_ACTIONS: list[type[RoundAction]] = [
    picking.Confirm,
    picking.Override,
    picking.RankAlone,
    finishing.HandBack,
    finishing.SkipJudges,
    finishing.MergeWinner,
    finishing.DeclineMerge,
    writing.EditBrief,
    scheduling.CloseBuild,
    scheduling.MoveBuild,
    scheduling.Shorten,
    scheduling.Cancel,
]


@never_cache
@login_required
def manage_pod(request: HttpRequest, slug: str) -> HttpResponse:
    pod = find_pod(slug)
    require_creator(signed_in_account(request), pod)
    forms = [action(pod, _sent_to(action, request)) for action in POD_ACTIONS]
    if answer := _act(request, forms, lambda: f"{request.path}#content"):
        return answer
    current = pod.rounds.unfinished().first()
    context = {
        "pod": pod,
        "forms": _to_show(forms),
        "rounds": page_of(request, pod.rounds.all(), size=20),
        "current": current,
        "announcements": latest_announcements(pod),
        "check_commands": _check_commands(pod),
        "next": current and what_happens_next(current, timezone.now()),
    }
    return render(request, "creator/pod.html", context)


@never_cache
@login_required
def manage_round(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    round = find_round(slug, number)
    require_creator(signed_in_account(request), round.pod)
    was_settled = round.phase == Phase.SETTLED
    forms = [action(round, _sent_to(action, request)) for action in ROUND_ACTIONS]
    for form in forms:
        if isinstance(form, picking.Order) and "winner" in request.GET:  # From the Compare page.
            form.start_with(request.GET["winner"])

    def next_page() -> str:
        just_settled = round.phase == Phase.SETTLED and not was_settled
        return round.get_absolute_url() if just_settled else f"{request.path}#content"

    if answer := _act(request, forms, next_page):
        return answer
    context = {
        "pod": round.pod,
        "round": round,
        "forms": _to_show(forms),
        "next": what_happens_next(round, timezone.now()),
        "stages": stages_of(round),
        "deadline": running_deadline(round),
        "site_can_merge": finishing.MergeWinner(round).is_offered(),
        "winner_withheld": round.winner_id
        and round.entries.withheld().filter(pk=round.winner_id).exists(),
    }
    if round.phase in AWAITING_PICK:
        page = page_of(request, listed_entries(round), size=20)
        context |= {"page": page, "entries": [entry_view(entry) for entry in page]}
    return render(request, "creator/round.html", context | _hidden_checks(request, round))


def _check_commands(pod: Pod) -> dict[str, str]:
    """Return the commands that make and try checks, with a runner that was set on the site."""
    is_own = pod.described_on_site and pod.runner != DEFAULT_IMAGE
    runner = f" --runner {pod.runner}" * is_own
    commands = {"check": f"launchpad pod check{runner}"}
    if round := pod.rounds.unfinished().exclude(number__in=pod.rounds_with_checks).first():
        commands["init"] = f"launchpad pod init --round {round.number}{runner}"
    return commands


def _hidden_checks(request: HttpRequest, round: Round) -> dict[str, Any]:
    withheld = withheld_runs(round)
    page = page_of(request, runs_seen_by_creator(round), size=20, key="hidden")
    return {
        "hidden": hidden_view(round, withheld_subjects()),
        "hidden_page": page,
        "hidden_runs": [(run.entry.agent.name, hidden_run_view(run, withheld)) for run in page],
    }


def _sent_to(action: type[Action], request: HttpRequest) -> Any:
    return request.POST if request.POST.get("action") == action.name else None


def _act(
    request: HttpRequest, forms: Sequence[Action], next_page: Callable[[], str]
) -> HttpResponse | None:
    """Do what the form that was sent asks. Return None if the forms are to be shown."""
    for form in forms:
        if form.is_valid() and not went_back(request):
            with as_form_error(form):
                act = partial(form.perform, signed_in_account(request))
                if question := ask_or_act(request, form.lock(), form.final_act, act):
                    return question
                messages.success(request, form.done)
                return redirect(next_page())
    return None


def _to_show(forms: Sequence[Action]) -> list[tuple[Action, Any]]:
    """Return the forms to show, with their weights. A refused one stays, as it holds text."""
    return [
        (form, weights_in(form["criteria"].value()) if "criteria" in form.fields else None)
        for form in forms
        if form.is_bound or form.is_offered()
    ]
