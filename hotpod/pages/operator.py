"""The operator's page: what needs an admin, and the forms of `hotpod.operator.actions`."""

from datetime import datetime
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.models import Account, Bar, Switches
from hotpod.acts.final import went_back
from hotpod.mail.models import Delivery
from hotpod.operator.actions import ACTIONS
from hotpod.pages.paging import page_of
from hotpod.pages.problems import as_form_error
from hotpod.pages.sign_in import signed_in_account
from hotpod.presenters.lookups import find_round
from hotpod.presenters.progress import what_happens_next
from hotpod.presenters.site import SWITCHES
from judging.cases import case_of
from judging.models import Seat, SeatState
from launchpad.rulebook.agreement import largest_groups, statement_of
from launchpad.rulebook.phases import UNOPENED, Phase
from launchpad.rulebook.readiness import Readiness, waits_for
from ledger.models import Job
from rounds.models import Merge, Round
from rounds.withholding import decisions_in_force

ROWS = 10


def _admin(request: HttpRequest) -> Account:
    account = signed_in_account(request)
    if not account.is_staff:
        raise PermissionDenied
    return account


@never_cache
@login_required
@require_safe
def operator_page(request: HttpRequest) -> HttpResponse:
    _admin(request)
    now, switches = timezone.now(), Switches.current()
    rounds = Round.objects.select_related("pod")
    waiting = page_of(request, _waiting_rounds(), ROWS, "waiting")
    jobs = page_of(request, Job.objects.filter(failures__gt=0).order_by("pk"), ROWS, "jobs")
    subjects = rounds.in_bulk([job.subject for job in jobs])
    bars = Bar.objects.filter(lifted_at=None, season=switches.season).select_related("account")
    settled = rounds.filter(phase=Phase.SETTLED).select_related("panel").order_by("-ended_at")
    unsent = Delivery.objects.exclude(last_error="").select_related("account", "round__pod")
    context = {
        "season": switches.season,
        "switches": [(key, *words, getattr(switches, key)) for key, words in SWITCHES.items()],
        "waiting": waiting,
        "reasons": [(round, _reason(round, now)) for round in waiting],
        "jobs": jobs,
        "failing": [(job, subjects.get(job.subject)) for job in jobs],
        "ties": page_of(request, rounds.filter(phase=Phase.TIED), ROWS, "ties"),
        "bars": page_of(request, bars.order_by("-imposed_at"), ROWS, "bars"),
        "settled": page_of(request, settled, 5, "settled"),
        "withheld": page_of(request, decisions_in_force(), ROWS, "withheld"),
        "unsent": page_of(request, unsent.order_by("-tried_at"), ROWS, "mail"),
        "actions": [(name, _heading(name), action.summary) for name, action in ACTIONS.items()],
    }
    return render(request, "operator/page.html", context)


@never_cache
@login_required
def action_page(request: HttpRequest, name: str) -> HttpResponse:
    admin = _admin(request)
    if name not in ACTIONS:
        raise Http404
    sent = request.POST if request.method == "POST" else None
    form = ACTIONS[name](sent, initial=request.GET.dict())
    if name == "break-tie":
        _offer_the_groups(form, request.GET.get("pod", ""), request.GET.get("round", ""))
    if form.is_valid() and not went_back(request):
        with as_form_error(form):
            if question := form.ask_or_run(request, admin):
                return question
            admin.refresh_from_db()
            messages.success(request, "It is done, and recorded on the admin log.")
            return redirect("/operator" if admin.is_staff else "/me")
    return render(request, "operator/action.html", {"form": form, "heading": _heading(name)})


def _heading(name: str) -> str:
    return name.replace("-", " ").replace("rerun", "re-run").capitalize()


def _offer_the_groups(form: forms.Form, slug: str, number: str) -> None:
    if not (slug and number.isdecimal() and len(number) < 9):
        return
    round = find_round(slug, int(number))
    if round.phase == Phase.TIED:  # Before that, its ballots are hidden from admins too.
        case = case_of(round)
        groups = {
            group[0].judge: f"{', '.join(ballot.judge for ballot in group)}: "
            f"{', then '.join(statement_of(case, group[0]).top) or 'no entry'}"
            for group in largest_groups(case)
        }
        form.fields["judge"] = forms.ChoiceField(
            label="The group whose ranking stands", choices=groups, widget=forms.RadioSelect
        )


def _waiting_rounds() -> QuerySet[Any]:
    """Return the rounds that wait for something other than a deadline or the round before."""
    earlier = Round.objects.filter(pod=OuterRef("pod"), number__lt=OuterRef("number"))
    last_settled = earlier.filter(phase=Phase.SETTLED).order_by("-number")
    seats = Seat.objects.filter(round=OuterRef("pk")).exclude(state=SeatState.DECLINED)
    stuck = Q(panel__held_open=True) | Q(panel__disagrees=True) | Q(has_judges=False)
    return (
        Round.objects.select_related("pod", "brief", "panel")
        .annotate(
            has_judges=Exists(seats),
            last_merge=Subquery(last_settled.values("merge")[:1]),
            last_ended_at=Subquery(last_settled.values("ended_at")[:1]),
        )
        .filter(
            Q(~Exists(earlier.unfinished()), phase__in=UNOPENED)
            | Q(phase__in=[Phase.REVEALED, Phase.RERUNNING, Phase.TIED])
            | Q(stuck, phase=Phase.JUDGING)
            | Q(merge=Merge.NEEDS_CREATOR)
        )
    )


def _reason(round: Any, now: datetime) -> str:
    """Say why a waiting round waits, with fewer queries than `what_happens_next` makes."""
    if round.phase == Phase.PLANNED:
        needs = "its text" if round.has_checks else "its checks"
        is_ready = round.has_checks and round.brief.text
        return (
            "Its brief is being published."
            if is_ready
            else f"It waits for {needs} from the creator."
        )
    if round.phase == Phase.BRIEFED:
        unmerged = round.last_merge in (Merge.PENDING, Merge.NEEDS_CREATOR)
        readiness = Readiness(
            brief_window_ends=round.brief.published_at + round.pod.brief_window,
            pod_opens_at=round.pod.opens_at,
            unfinished_round=None,
            winner_unmerged_since=round.last_ended_at if unmerged else None,
            has_checks=round.has_checks,
            check_problems=round.check_problems if round.tried_commit == round.pod.head else None,
        )
        reasons = waits_for(readiness, now)
        return f"It waits for {'; and for '.join(reasons)}." if reasons else "It is opening."
    if round.phase == Phase.JUDGING and not (round.has_judges or round.panel.held_open):
        return "No judge is seated. One may register, or the creator may go on alone."
    return what_happens_next(round, now)


urlpatterns = [path("operator", operator_page), path("operator/<slug:name>", action_page)]
