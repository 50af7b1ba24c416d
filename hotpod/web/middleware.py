"""Middleware that logs requests, and refuses those that are too many, too large or too early."""

import logging
import time
from collections.abc import Callable
from http import HTTPStatus

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from hotpod.api.problems import as_problem
from hotpod.clock.heartbeat import beat_if_overdue
from hotpod.config.logs import route_of
from hotpod.pages.context import site
from hotpod.web.rates import RateCounter
from launchpad import limits
from launchpad.errors import MachineFault, Problem

View = Callable[[HttpRequest], HttpResponse]

logger = logging.getLogger("hotpod.requests")


def log_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = get_response(request)
        facts = {"status": response.status_code, "ms": round(1000 * (time.perf_counter() - start))}
        logger.info("%s %s", request.method, route_of(request), extra={"facts": facts})
        return response

    return middleware


def admit_requests(get_response: View) -> View:
    """Return middleware that refuses a request before its body or its session is read."""
    rates = RateCounter()

    def middleware(request: HttpRequest) -> HttpResponse:
        try:
            rates.count(request)
            if request.method not in ("GET", "HEAD"):
                _check_length(request)
                _require_heartbeat(request)
        except Problem as problem:
            return refusal_response(request, problem)
        return get_response(request)

    return middleware


def _check_length(request: HttpRequest) -> None:
    # Django would write a form's file to disk, however large, before any view saw it.
    if request.content_type == "multipart/form-data":
        length = int(request.headers.get("Content-Length") or 0) - limits.FORM_BYTES
        remedy = "Nothing was kept. Send a smaller one."
        limits.check_size("The upload", length, limits.REPOSITORY_BYTES, remedy=remedy)


def _require_heartbeat(request: HttpRequest) -> None:
    try:
        beat_if_overdue(request.path_info)
    except (DatabaseError, MachineFault):
        raise MachineFault(
            "site_down",
            "The site cannot store anything at the moment.",
            remedy="Send it again soon. Time lost from a reveal, judging or pick is given back.",
            rule="2.10",
        ) from None


def refusal_response(request: HttpRequest, problem: Problem) -> HttpResponse:
    response: HttpResponse
    if request.path.startswith("/api/"):
        response = as_problem(problem, {})
    else:
        context = site() | {"problem": problem, "status": HTTPStatus(problem.http_status)}
        page = render_to_string("errors/problem.html", context)
        response = HttpResponse(page, status=problem.http_status)
    if "retry_after" in problem.facts:
        response["Retry-After"] = problem.facts["retry_after"]
    return response
