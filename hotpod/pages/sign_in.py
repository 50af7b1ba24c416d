"""Signing in with a one-time link, and out."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.github_app import github_app
from accounts.models import Account
from accounts.sign_in import LINK_LIFETIME, account_of_token, redeem_token

WANTED_COOKIE = "after_sign_in"

View = Callable[..., HttpResponse]


def signed_in_account(request: HttpRequest) -> Account:
    """Return the request's account, in a view behind `login_required`."""
    assert isinstance(request.user, Account)
    return request.user


def form_target(page: str) -> Callable[[View], View]:
    """Decorate a view that takes a form of `page`. All but a signed-in POST is sent there."""

    def decorate(view: View) -> View:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.method == "POST" and request.user.is_authenticated:
                return view(request, **kwargs)
            return redirect(page)

        return guarded

    return decorate


@require_safe
def how_to_sign_in(request: HttpRequest) -> HttpResponse:
    context = {"days": LINK_LIFETIME.days, "has_github": github_app() is not None}
    response = render(request, "account/sign_in.html", context)
    # A browser's own request, as for an icon, is also sent here on a private site.
    is_opened = request.headers.get("Sec-Fetch-Dest", "document") == "document"
    if is_opened and (wanted := _on_this_site(request.GET.get("next"))):
        # The link comes separately, so a cookie remembers the page that was wanted.
        response.set_cookie(
            WANTED_COOKIE,
            wanted,
            max_age=3600,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
    return response


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def use_link(request: HttpRequest, token: str) -> HttpResponse:
    """Sign in with a link. Only a POST uses it up, since scanners and previews follow links."""
    if request.method == "POST" and (account := redeem_token(token)):
        auth.login(request, account, "django.contrib.auth.backends.ModelBackend")
        messages.success(request, f"You are signed in as {account.username}.")
        wanted = request.GET.get("next") or request.COOKIES.get(WANTED_COOKIE)
        response: HttpResponse = redirect(_on_this_site(wanted) or "/me")
        response.delete_cookie(WANTED_COOKIE)
    else:
        account = account_of_token(token)
        context = {"account": account, "days": LINK_LIFETIME.days}
        response = render(request, "account/link.html", context, status=200 if account else 404)
    # Not `no-referrer`, under which a browser sends `Origin: null` and fails the CSRF check.
    response["Referrer-Policy"] = "strict-origin"
    return response


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, "You are signed out.")
    return redirect("/")


def _on_this_site(path: str | None) -> str | None:
    is_local = path and path.startswith("/") and url_has_allowed_host_and_scheme(path, None)
    return path if is_local and path and path.isascii() and path.isprintable() else None
