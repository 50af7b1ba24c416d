"""A refusal, shown as a page or as a form's error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http import HTTPStatus

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import is_valid_path
from django.utils.encoding import escape_uri_path

from hotpod.pages.context import site
from hotpod.pages.field_errors import errors_of
from launchpad.errors import Forbidden, NotFound, Problem, WrongUsage
from ledger.full_database import note_if_full


def problem_page(request: HttpRequest, problem: Problem) -> HttpResponse:
    status = HTTPStatus(problem.http_status)
    context = {"problem": problem, "status": status}
    return render(request, "errors/problem.html", context, status=status)


class ProblemPageMiddleware:
    """Middleware that shows a view's `Problem` as a page. The API handles its own."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return problem_page(request, error) if isinstance(error, Problem) else None


@contextmanager
def as_form_error(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Turn a `Problem` in the block into an error of the form, which keeps its text.

    The error appears at the field that it is about, or else at `field`.
    """
    try:
        yield
    except Problem as problem:
        for own_field, text in errors_of(problem, form):
            form.add_error(own_field or field, text)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    remedy = "Check the address, or send less."
    problem = WrongUsage("bad_request", "The site cannot read this request.", remedy=remedy)
    return problem_page(request, problem)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    remedy = "Sign in with an account that has access to it."
    problem = Forbidden("forbidden", "This account may not use this page.", remedy=remedy)
    return problem_page(request, problem)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This form has expired, or it came from another site. Nothing was changed."
    remedy = "Go back, copy what you wrote, reload the page and send it again. It needs cookies."
    return problem_page(request, Forbidden("stale_form", message, remedy=remedy))


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    path, query = request.path_info, request.GET.urlencode()
    other = path.rstrip("/") if path.endswith("/") else f"{path}/"
    if not request.resolver_match and is_valid_path(other):
        address = escape_uri_path(other) + (query and f"?{query}")
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    remedy = "Check its spelling, or start from the list of pods."
    problem = NotFound("no_such_page", "There is nothing at this address.", remedy=remedy)
    return problem_page(request, problem)


def site_fault(request: HttpRequest) -> HttpResponse:
    note_if_full(sys.exception())
    # Rendered without the request, since the fault may be the database behind its session.
    return HttpResponse(render_to_string("errors/fault.html", site()), status=500)
