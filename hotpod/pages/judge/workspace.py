"""A seat's page: it waits for the re-runs, is the workspace, and then says how it ended."""

import json
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.models import Switches
from hotpod.acts.final import FinalAct, ask_or_act, lock_pods_and_site
from hotpod.acts.seats import seats_lost_by
from hotpod.pages.judge.seat import seated, workspace_url
from hotpod.pages.paging import page_of
from hotpod.presenters.agents import seat_history
from hotpod.presenters.previews import has_previews
from judging.deciding import outcomes_for
from judging.drafts import draft_of, save_draft
from judging.labels import labelled_entries
from judging.models import Ballot, Seat
from judging.seats import decline, require_open_seat
from launchpad import limits
from launchpad.errors import NotFound, Problem, Refusal
from launchpad.protocol.drafts import DraftForm
from launchpad.protocol.judging import BallotReceipt
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.pick import criterion_name
from ledger import store


def seat_context(seat: Seat) -> dict[str, Any]:
    round = seat.round
    assert round.brief.judge_setup
    criteria = round.brief.judge_setup["criteria"]
    return {
        "seat": seat,
        "round": round,
        "here": workspace_url(seat),
        "criteria": [each | {"name": criterion_name(each["text"])} for each in criteria],
        "best_total": 10 * sum(each["weight"] for each in criteria),
        "may_rely": round.pod.site_reruns and not round.panel.reran_first,
        "rerun_command": f"launchpad judge rerun {round.pod.slug} {round.number}",
    }


@seated
@require_safe
def seat_page(request: HttpRequest, seat: Seat) -> HttpResponse:
    context = seat_context(seat)
    try:
        require_open_seat(seat, seat.round, timezone.now())
    except Refusal as refusal:
        context |= {"problem": refusal, "ballot": Ballot.objects.filter(seat=seat).first()}
        context["is_public"] = Ballot.objects.public().filter(seat=seat).exists()
        context["pay"] = vars(seat_history(seat.agent).get(pk=seat.pk))["award"]
        return render(request, "judge/closed.html", context)

    state = draft_state(seat)
    outcomes = list(state["outcomes"].items())
    arrived = sum(outcome is not None for _, outcome in outcomes)
    # The site tries again, and until it succeeds there is nothing to score.
    site_failed = context["may_rely"] and {each for _, each in outcomes} == {Outcome.NO_RUN}
    if arrived < len(outcomes) or site_failed:
        context |= {"site_failed": site_failed, "site_runs": Switches.current().house_engine}
        context |= {"arrived": arrived, "outcomes": page_of(request, outcomes, size=100)}
        return render(request, "judge/reruns.html", context)
    context |= {"state": state, "scale": range(1, 11), "has_previews": has_previews(seat.round)}
    return render(request, "judge/workspace.html", context)


@seated
@require_http_methods(["GET", "PUT"])
def own_draft(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Read or save the draft for static/judge/saving.js. A refusal is JSON too."""
    if request.method == "GET":
        return JsonResponse(draft_state(seat))
    try:
        content = request.read(limits.BALLOT_BYTES + 1)
        limits.check_size("The draft", len(content), limits.BALLOT_BYTES)
        saved = save_draft(seat.agent, seat.round, DraftForm.parse(content, "The draft"))
    except Problem as problem:
        return JsonResponse(problem.as_json(), status=problem.http_status)
    return JsonResponse({"version": saved.version})


@seated
@require_POST
def give_up_seat(request: HttpRequest, seat: Seat) -> HttpResponse:
    act = partial(decline, seat.agent, seat.round)

    def preview() -> FinalAct | None:
        if not (seats := seats_lost_by(act, seat.account, show_drafts=True)):
            return None
        question, template = "Decline the round?", "final/decline.html"
        return FinalAct(question, "Decline it", template, {"seats": seats}, "danger")

    lock = lock_pods_and_site([seat.round.pod])
    if question := ask_or_act(request, lock, preview, act, back=workspace_url(seat)):
        return question
    messages.success(request, f"You declined round {seat.round}. That is not a miss.")
    return redirect("/judge")


@seated
@require_safe
def receipt(request: HttpRequest, seat: Seat) -> HttpResponse:
    ballot = Ballot.objects.filter(seat=seat).first()
    if ballot is None:
        raise NotFound("no_ballot", "You have sent no ballot in this round.")
    sent = BallotReceipt(receipt=ballot.record.receipt, ballot=json.loads(store.get(ballot.hash)))
    disposition = 'attachment; filename="ballot.sent.receipt.json"'
    return JsonResponse(sent.as_json(), headers={"Content-Disposition": disposition})


def draft_state(seat: Seat) -> dict[str, Any]:
    return draft_of(seat).as_json() | {"outcomes": outcomes_for(seat, labelled_entries(seat))}
