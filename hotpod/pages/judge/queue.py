"""The page of the rounds that wait for a judge."""

from django.contrib.auth.decorators import login_required
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from hotpod.pages.paging import page_of
from hotpod.pages.sign_in import signed_in_account
from judging.models import Judge, Seat, SeatState
from judging.seats import outstanding_seats
from rounds.models import EntryState


@never_cache
@login_required
@require_safe
def queue_page(request: HttpRequest) -> HttpResponse:
    account = signed_in_account(request)
    revealed = Q(round__entries__state=EntryState.REVEALED)
    waiting = (
        outstanding_seats()
        .filter(account=account)
        .select_related("round__pod", "round__panel")
        .annotate(entry_count=Count("round__entries", filter=revealed))
        .order_by("round__judges_deadline", "pk")
    )
    past = Seat.objects.filter(account=account).exclude(state=SeatState.SEATED)
    context = {
        "is_judge": Judge.objects.filter(account=account, is_active=True).exists(),
        "waiting": page_of(request, waiting, size=20),
        "past": page_of(request, past.select_related("round__pod").reverse(), 10, key="past"),
    }
    return render(request, "judge/queue.html", context)
