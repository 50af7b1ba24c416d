"""Every form of every page acts once, however often it is sent.

Django masks the CSRF token anew for each page that it draws. So the same token with the same fields
is the same act, and a form needs no field of its own for this.
"""

import hashlib
import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, UnreadablePostError
from django.urls import is_valid_path

from hotpod.acts.once import act_once, is_refusal
from hotpod.web.middleware import View, refusal_response
from launchpad.errors import Problem


def forms_act_once(get_response: View) -> View:
    """Return middleware that stands outside the session's, so a kept answer has its cookies."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_a_form(request):
            return get_response(request)
        cookies = (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
        form = _form_in(request)

        def secret_of(jar: dict[str, str]) -> str:
            return json.dumps([form, [jar.get(name, "") for name in cookies]])

        def next_secret(response: HttpResponse) -> str:
            # Signing in changes the cookies, and a second click can come with the new ones.
            return secret_of(request.COOKIES | {k: v.value for k, v in response.cookies.items()})

        try:
            return act_once(
                secret_of(request.COOKIES),
                lambda: get_response(request),
                refused=_changed_nothing,
                next_secret=next_secret,
            )
        except Problem as problem:
            return refusal_response(request, problem)

    return middleware


def _is_a_form(request: HttpRequest) -> bool:
    """Return whether this is a page's form. It reads a body only where the CSRF check would."""
    if request.method != "POST" or settings.CSRF_COOKIE_NAME not in request.COOKIES:
        return False
    route = is_valid_path(request.path_info)
    if route and not getattr(route.func, "csrf_exempt", False):
        with suppress(UnreadablePostError):  # The browser gave up. The CSRF check refuses it.
            return "csrfmiddlewaretoken" in request.POST
    return False


def _form_in(request: HttpRequest) -> list[Any]:
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            digest = hashlib.sha256()
            for chunk in upload.chunks():
                digest.update(chunk)
            files.append([field, digest.hexdigest()])
            upload.seek(0)
    return [request.get_full_path(), list(request.POST.lists()), files]


def _changed_nothing(response: HttpResponse) -> bool:
    """Return whether a view did not act. One that did answers with a redirect or a 201."""
    return response.status_code == HTTPStatus.OK or is_refusal(response)
