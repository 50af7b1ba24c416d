"""Serves previews. A preview's request reaches no other middleware or view, and has no session."""

import mimetypes
import posixpath
import time
from collections.abc import Container
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, HttpResponseRedirect
from django.http.request import split_domain_port
from django.shortcuts import render
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_safe

from accounts.admission import admitted_accounts, site_is_private
from hotpod.presenters.previews import shown_preview
from hotpod.previews.adapting import MARK, VERSION, adapted
from hotpod.previews.addresses import FRAME_PATH, PATH, Ticket, preview_domain, read_ticket
from hotpod.previews.policy import frame_policy, preview_headers, sandbox
from hotpod.web.middleware import View
from hotpod.web.rates import RateCounter
from launchpad.errors import Forbidden, NotFound, Problem
from launchpad.gate.preview import INDEX
from ledger import store

PERIOD_SECONDS = 6 * 3600  # A private site's ticket is good in its own period and the next.

_TYPES = mimetypes.MimeTypes().types_map[True] | {  # Python's own table, not this machine's.
    **dict.fromkeys((".js", ".mjs", ".cjs"), "text/javascript"),
    ".webp": "image/webp",
}


@require_safe
@never_cache
@xframe_options_sameorigin
def preview_frame(request: HttpRequest, token: str) -> HttpResponse:
    """Return the frame that holds one preview, and lets it navigate nowhere else."""
    wanted = read_ticket(token)
    if wanted is None or shown_preview(wanted) is None:
        raise _no_preview()
    if site_is_private():
        wanted = wanted._replace(account=request.user.pk or 0, period=_period())
    response = render(request, "previews/frame.html", {"url": wanted.url, "sandbox": sandbox()})
    response["Content-Security-Policy"] = frame_policy(wanted)
    return response


def serve_previews(get_response: View) -> View:
    rates = RateCounter()  # Its own, so that a preview cannot use up its viewer's use of the site.

    def middleware(request: HttpRequest) -> HttpResponse:
        if (address := _address_of(request)) is None:
            return get_response(request)
        ticket, path = read_ticket(address[0]), address[1]
        try:
            rates.count(request)
            _require_framed(request)
            response, kind = _file(request, ticket, path)
        except Problem as problem:
            kind = "text/plain"
            response = HttpResponse(problem.message, kind, status=problem.http_status)
        for name, value in preview_headers(ticket, kind).items():
            response[name] = value
        patch_vary_headers(response, ["Sec-Fetch-Dest", "Sec-Fetch-Mode"])
        return response

    return middleware


def _address_of(request: HttpRequest) -> tuple[str, str] | None:
    """Return the ticket and the path that a request names, if it is for a preview."""
    if domain := preview_domain():
        host, _ = split_domain_port(request.headers.get("Host", ""))
        label = host.removesuffix(f".{domain}")
        return (label, request.path[1:]) if label != host else None
    if request.path.startswith(PATH):
        label, _, path = request.path.removeprefix(PATH).partition("/")
        return label, path
    return None


def _require_framed(request: HttpRequest) -> None:
    if request.method not in ("GET", "HEAD", "OPTIONS") or "Service-Worker" in request.headers:
        # A service worker's answers would have no policy, and would outlive withholding.
        raise Forbidden("not_in_previews", "A preview has only files, and no service worker.")
    if destination := request.headers.get("Sec-Fetch-Dest"):
        is_alone = destination == "document"
    else:  # A browser does not say over plain HTTP.
        framers = f"{settings.SITE_URL}{FRAME_PATH}"
        is_page = "text/html" in request.headers.get("Accept", "")
        is_framed = request.headers.get("Referer", "").startswith(framers)
        is_alone = is_page and not (is_framed or preview_domain())
    if is_alone:
        raise Forbidden("not_framed", "A preview is played only on its entry's page.")


def _file(request: HttpRequest, ticket: Ticket | None, path: str) -> tuple[HttpResponse, str]:
    """Return the answer, and the media type of the file that it stands for."""
    if not (ticket and _is_admitted(ticket) and (preview := shown_preview(ticket))):
        raise _no_preview()
    if MARK in path:  # It was a link to another host. With this answer, the page stays.
        return HttpResponse(status=204), ""
    root = urlsplit(ticket.url).path
    if f"{path}/{INDEX}" in preview.files:
        return HttpResponseRedirect(quote(f"{root}{path}/")), ""
    is_page = request.headers.get("Sec-Fetch-Dest", "iframe") == "iframe"
    name = _name_for(path, preview.files, is_page=is_page)
    if name is None or store.is_withheld(digest := preview.files[name]):
        raise NotFound("no_such_file", "The preview has no such file.")
    kind = _TYPES.get(posixpath.splitext(name)[1].lower(), "application/octet-stream")
    # XML that a script reads stays whole. The guards check any document that is made of it.
    asked = request.headers.get("Sec-Fetch-Dest"), request.headers.get("Sec-Fetch-Mode")
    is_data = kind.endswith("xml") and asked == ("empty", "cors")
    etag = f'"{digest}"' if is_data else f'"{digest}-{VERSION}"'
    if get_conditional_response(request, etag):
        return HttpResponseNotModified(headers={"ETag": etag}), kind
    if is_data:
        return HttpResponse(store.get(digest), kind, headers={"ETag": etag}), kind
    content = adapted(store.get(digest), kind, preview.files, root)
    charset = "; charset=utf-8" * kind.startswith("text/")
    return HttpResponse(content, kind + charset, headers={"ETag": etag}), kind


def _name_for(path: str, files: Container[str], *, is_page: bool) -> str | None:
    """Return the file at a path. A page with no file is a route of a single-page product."""
    names = [path, posixpath.join(path, INDEX), f"{path}.html"]
    names += [INDEX] * (is_page and not posixpath.splitext(path)[1])
    return next((name for name in names if name in files), None)


def _is_admitted(ticket: Ticket) -> bool:
    if not site_is_private():
        return True
    return _period() - ticket.period <= 1 and admitted_accounts().filter(pk=ticket.account).exists()


def _period() -> int:
    return int(time.time() // PERIOD_SECONDS)


def _no_preview() -> NotFound:
    return NotFound("no_such_preview", "There is no such preview, or its address has expired.")
