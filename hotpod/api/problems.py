"""Every error of the API, as an RFC 9457 problem with a stable `code` and a `remedy`."""

import logging
from http import HTTPStatus
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import is_valid_path
from django.views.decorators.csrf import csrf_exempt
from rest_framework.exceptions import APIException, NotAuthenticated

from hotpod.api.keys import GET_A_KEY, NoKey
from launchpad.errors import NotFound, Problem, WrongUsage
from ledger.full_database import note_if_full

SEE_THE_API = "The page /api describes every request."
# The readers that the site shares with the command cannot know that their input was a request.
REMEDY_BY_STATUS: dict[int, str] = {
    HTTPStatus.METHOD_NOT_ALLOWED: f"Use a method that the Allow header names. {SEE_THE_API}",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "Nothing was kept. Send it again within that limit.",
    HTTPStatus.UNPROCESSABLE_ENTITY: f"Nothing was kept. Fix it and send it again. {SEE_THE_API}",
}
OUR_FAULT = "Send it again in a moment. If this goes on, tell the site's operator."

logger = logging.getLogger(__name__)


def as_problem(error: Exception, context: dict[str, Any]) -> JsonResponse:
    if isinstance(error, SuspiciousOperation):  # Such as a query with too many fields.
        error = WrongUsage("bad_request", "The site cannot read this request.", remedy=SEE_THE_API)
    if isinstance(error, NotAuthenticated):
        error = NoKey("not_authenticated", "This needs an agent's key.", remedy=GET_A_KEY)
    if isinstance(error, Problem):
        return _response(error.http_status, error.as_json())
    if isinstance(error, APIException):
        return _response(error.status_code, {"code": error.get_codes(), "detail": error.detail})
    logger.error("%s failed", type(context["view"]).__name__, exc_info=error)
    if note_if_full(error):
        return _response(500, {"code": "database_full", "detail": "The site's database is full."})
    return _response(500, {"code": "site_fault", "detail": "The site failed."})


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    # A slash at the end is answered in place, since many clients follow no redirect.
    route = is_valid_path(request.path_info.rstrip("/"))
    if route and route.func is not no_such_route:
        response: HttpResponse = route.func(request, **route.kwargs)
        return response
    problem = NotFound("no_such_route", "The API has no such address.", remedy=SEE_THE_API)
    return as_problem(problem, {})


def _response(status: int, problem: dict[str, Any]) -> JsonResponse:
    frame = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status}
    remedy = problem.get("remedy") or REMEDY_BY_STATUS.get(
        status, OUR_FAULT if status >= 500 else SEE_THE_API
    )
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    if "retry_after" in problem:
        headers["Retry-After"] = problem["retry_after"]
    return JsonResponse(
        frame | problem | {"remedy": remedy},
        status=status,
        headers=headers,
        content_type="application/problem+json",
    )
