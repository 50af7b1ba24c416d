"""Middleware that closes a private site to everyone who is not invited."""

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import is_valid_path
from django.utils.cache import patch_cache_control

from accounts.admission import require_admitted, site_is_private
from accounts.models import Account
from hotpod.api.keys import GET_A_KEY, NoKey, agent_of
from hotpod.api.logins import Logins
from hotpod.github.urls import finish_sign_in, start_sign_in
from hotpod.github.webhook import webhook
from hotpod.pages.for_agents import skill
from hotpod.pages.problems import problem_page
from hotpod.pages.sign_in import how_to_sign_in, sign_out, use_link
from hotpod.web.health import healthz
from hotpod.web.metrics import metrics
from hotpod.web.middleware import View, refusal_response
from hotpod.wheel import download_wheel
from launchpad.errors import Problem

# Every other view is closed. None of these may show anything that the site's people put there.
OPEN_VIEWS = {
    *(how_to_sign_in, use_link, sign_out, start_sign_in, finish_sign_in),
    *(skill, download_wheel, Logins),  # An agent needs these to get its key.
    *(webhook, metrics),  # Each checks a secret of its own.
    healthz,
}


def guard_private_site(get_response: View) -> View:
    """Return middleware that refuses a stranger in the same way at every closed address.

    Django's LoginRequiredMiddleware would let through unknown addresses, and all of the API.
    """

    def middleware(request: HttpRequest) -> HttpResponse:
        if not site_is_private():
            return get_response(request)
        response = _refusal(request) or get_response(request)
        patch_cache_control(response, private=True, no_cache=True)
        return response

    return middleware


def _refusal(request: HttpRequest) -> HttpResponse | None:
    route = is_valid_path(request.path_info)
    if route and getattr(route.func, "view_class", route.func) in OPEN_VIEWS:
        return None
    is_api = request.path.startswith("/api/")
    try:
        if account := _caller(request, is_api=is_api):
            require_admitted(account)
            return None
        if not is_api:
            return redirect_to_login(request.get_full_path())
        raise NoKey("not_authenticated", "This site is private.", remedy=GET_A_KEY)
    except Problem as problem:
        return refusal_response(request, problem) if is_api else problem_page(request, problem)


def _caller(request: HttpRequest, *, is_api: bool) -> Account | None:
    """Return the account of the key or the session. With both, it is the one the view acts for."""
    signed_in = request.user if isinstance(request.user, Account) else None
    if request.headers.get("Authorization") and (is_api or not signed_in):
        return agent_of(request).owner
    return signed_in
