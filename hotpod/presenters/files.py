"""Downloads, for the API and the pages. Each is an attachment, so none can act as a page here."""

import os
import re
from collections.abc import Callable, Iterator
from http import HTTPStatus
from typing import IO

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response
from django.utils.http import content_disposition_header, quote_etag

from launchpad.limits import MIB
from ledger import store

FILE = "application/octet-stream"

# Any other form, such as several ranges, gets the whole file, as RFC 9110 allows.
_ONE_RANGE = re.compile(r"bytes=(?=.*\d)(\d{0,18})-(\d{0,18})", re.ASCII)


def stored_file(request: HttpRequest, digest: str, name: str, *subjects: str) -> HttpResponse:
    """Return a stored file, unless it is withheld. It is read only if it is to be sent."""
    store.require_shown(digest, *subjects, hash=digest)
    response = HttpResponse(content_type=FILE, headers=_headers(name, digest))
    if unchanged := _without_content(request, response):
        return unchanged
    if request.method == "HEAD":
        response["Content-Length"] = store.size(digest)
    else:
        response.content = store.get(digest)
    return response


def resumable_file(
    request: HttpRequest, version: str, name: str, open_file: Callable[[], IO[bytes]]
) -> HttpResponseBase:
    """Return a file, or the range that is asked for. `version` changes whenever the file does."""
    headers = _headers(name, version) | {"Accept-Ranges": "bytes"}
    if unchanged := _without_content(request, HttpResponse(headers=headers)):
        return unchanged
    file = open_file()
    size = file.seek(0, os.SEEK_END)
    span, status = range(size), HTTPStatus.OK
    if (asked := _range_asked(request, headers["ETag"], size)) is not None:
        span = asked
        status = HTTPStatus.PARTIAL_CONTENT if span else HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        headers["Content-Range"] = (
            f"bytes {span[0]}-{span[-1]}/{size}" if span else f"bytes */{size}"
        )
    headers["Content-Length"] = str(len(span))
    content = _Part(file, range(0) if request.method == "HEAD" else span)
    return StreamingHttpResponse(content, FILE, status=status, headers=headers)


def _headers(name: str, version: str) -> dict[str, str]:
    return {
        "Content-Disposition": content_disposition_header(as_attachment=True, filename=name) or "",
        "ETag": quote_etag(version),
        "Cache-Control": "no-cache",  # So that withholding takes effect at once.
    }


def _without_content(request: HttpRequest, response: HttpResponse) -> HttpResponse | None:
    """Return the answer to a conditional request that needs no content."""
    answer = get_conditional_response(request, etag=response["ETag"], response=response)
    return None if answer is response else answer


def _range_asked(request: HttpRequest, etag: str, size: int) -> range | None:
    found = _ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    if not found or request.method != "GET" or request.headers.get("If-Range", etag) != etag:
        return None
    first, last = found.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    return range(int(first), min(int(last) + 1, size) if last else size)


class _Part:
    """Some bytes of an open file, as a response's content. The response closes the file."""

    def __init__(self, file: IO[bytes], span: range) -> None:
        self.file, self.span, self.close = file, span, file.close

    def __iter__(self) -> Iterator[bytes]:
        for start in self.span[::MIB]:
            self.file.seek(start)
            yield self.file.read(min(MIB, self.span.stop - start))
