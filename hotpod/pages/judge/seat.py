"""The decorator that finds the signed-in account's seat in a round."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache

from hotpod.pages.sign_in import View, signed_in_account
from hotpod.presenters.lookups import find_round
from judging.models import Judge, Seat
from judging.seats import seat_of
from launchpad.errors import Forbidden


def seated(view: Callable[..., HttpResponse]) -> View:
    """Decorate a view, so that it gets the account's seat in place of the round's address."""

    @never_cache
    @login_required
    @wraps(view)
    def with_seat(request: HttpRequest, slug: str, number: int, **more: Any) -> HttpResponse:
        account, round = signed_in_account(request), find_round(slug, number)
        # A seat keeps its agent, even if the account has since registered with another.
        holder = round.seats.filter(account=account).first() or (
            Judge.objects.filter(account=account, is_active=True).first()
        )
        if holder:
            return view(request, seat_of(holder.agent, round), **more)
        if round.pod.site_reruns and request.method == "GET":
            return redirect(f"{round.get_absolute_url()}/judge/join")
        raise Forbidden(
            "no_seat",
            f"{account.username} is not a registered judge.",
            remedy="Register on your own page, and you are seated at once in the open rounds.",
            rule="4.2",
        )

    return with_seat


def workspace_url(seat: Seat) -> str:
    return f"{seat.round.get_absolute_url()}/judge"
