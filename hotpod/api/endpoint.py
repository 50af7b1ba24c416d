"""What all endpoints share: reading pydantic documents, answering with them, describing both."""

import json
from collections.abc import Callable
from functools import cached_property, partial
from http import HTTPStatus
from typing import Any, Final, Literal, TypeVar

from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from pydantic import ConfigDict, Field
from rest_framework.permissions import SAFE_METHODS, AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView

from accounts.models import Account, Agent, Key
from hotpod.acts.once import act_once
from hotpod.api.keys import key_in, require_scope
from hotpod.presenters.files import FILE
from hotpod.presenters.lookups import find_pod, find_round
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.documents import Document
from launchpad.errors import WrongUsage
from launchpad.protocol.answers import Page, ProblemView
from launchpad.protocol.keys import Scope
from rounds.models import Pod, Round

PAGE_SIZE = 100
LARGEST_BODY = 2 * limits.REPOSITORY_BYTES  # Room for a repository in base64.
PROBLEM = "application/problem+json"
ANY_KEY: Final = "any"

D = TypeVar("D", bound=Document)
M = TypeVar("M", bound=Model)
F = TypeVar("F", bound=Callable[..., Any])


class PageQuery(Document):
    model_config = ConfigDict(extra="ignore")

    page: int = Field(1, ge=1)


class Endpoint(APIView):
    post: Callable[..., HttpResponse]
    # Every endpoint that needs a key declares this. Reading what is public needs no scope.
    scope: Scope | Literal["any"] | None = None

    @classmethod
    def needs_key(cls, method: str) -> bool:
        if method in SAFE_METHODS:
            return IsAuthenticated in cls.permission_classes
        return AllowAny not in cls.permission_classes

    @classmethod
    def scopes_for(cls, method: str) -> list[Scope]:
        """Return the scopes that a method needs. An endpoint that declares none needs them all."""
        if cls.scope == ANY_KEY or not cls.needs_key(method):
            return []
        return [Scope(cls.scope)] if cls.scope else list(Scope)

    def check_permissions(self, request: Request) -> None:
        super().check_permissions(request)
        if request.method in self.allowed_methods:
            for scope in self.scopes_for(request.method):
                require_scope(self.key, scope)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        is_named = request.auth and request.headers.get("Idempotency-Key")
        if request.method == "POST" and is_named and hasattr(self, "post"):
            self.post = partial(self._post_once, self.post)

    def _post_once(
        self, post: Callable[..., HttpResponse], request: Request, **kwargs: Any
    ) -> HttpResponse:
        def act() -> HttpResponse:
            try:
                return post(request, **kwargs)
            except Exception as error:
                return self.handle_exception(error)

        secret = json.dumps([key_in(request), request.headers["Idempotency-Key"]])
        body = self.raw_body("The request", LARGEST_BODY)
        return act_once(secret, act, request=f"{sha256(body)} {request.get_full_path()}")

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        renderer = self.get_renderers()[0]  # Each has one format, whatever is asked for.
        return renderer, renderer.media_type

    @property
    def key(self) -> Key:
        assert isinstance(self.request.auth, Key)
        return self.request.auth

    @property
    def agent(self) -> Agent:
        return self.key.agent

    @property
    def account(self) -> Account:
        return self.agent.owner

    @cached_property
    def pod(self) -> Pod:
        return find_pod(self.kwargs["slug"])

    @cached_property
    def round(self) -> Round:
        return find_round(self.kwargs["slug"], self.kwargs["number"])

    def raw_body(self, what: str, limit: int) -> bytes:
        """Return the body. One that declares too large a length is refused before it is read."""
        if "Transfer-Encoding" in self.request.headers:
            raise WrongUsage(
                "length_required",
                "The body came in chunks.",
                remedy="Send it in one piece, with a Content-Length.",
            )
        declared = int(self.request.headers.get("Content-Length") or 0)
        limits.check_size(what, declared, limit, remedy="Nothing was kept. Send a smaller one.")
        if len(self._content) != declared:
            raise WrongUsage("body_cut_short", f"{what} was cut short.", remedy="Send it again.")
        return self._content

    @cached_property
    def _content(self) -> bytes:
        return self.request.read()

    def body(self, model: type[D], what: str = "The request", limit: int = limits.FORM_BYTES) -> D:
        return model.parse(self.raw_body(what, limit) or b"{}", what)

    def query(self, model: type[D]) -> D:
        return model.checked("The query", **self.request.query_params.dict())

    def page_of(self, rows: QuerySet[M], show: Callable[[M], Document]) -> HttpResponse:
        paginator, number = Paginator(rows, PAGE_SIZE), self.query(PageQuery).page
        items = paginator.page(number) if number <= paginator.num_pages else []
        next_page = number + 1 if number < paginator.num_pages else None
        return answer(
            Page[Any](count=paginator.count, next_page=next_page, items=list(map(show, items)))
        )


def answer(document: Document, status: int = 200) -> HttpResponse:
    return HttpResponse(document.model_dump_json(by_alias=True), "application/json", status)


def describe(
    name: str,
    *,
    query: type[Document] | None = None,
    takes: type[Document] | type[bytes] | None = None,
    gives: type[Document] | type[bytes],
    status: int = 200,
) -> Callable[[F], F]:
    """Return a decorator that gives an operation its entry in the OpenAPI description."""
    fields = query.model_json_schema()["properties"] if query else {}
    required = query.model_json_schema().get("required", []) if query else []
    success = OpenApiResponse(
        OpenApiTypes.BINARY if gives is bytes else gives, HTTPStatus(status).phrase
    )
    responses: dict[Any, Any] = {
        (status, FILE if gives is bytes else "application/json"): success,
        ("4XX", PROBLEM): OpenApiResponse(ProblemView, "Refused. Nothing was changed."),
        ("5XX", PROBLEM): OpenApiResponse(ProblemView, "The site, or a service behind it, failed."),
    }
    return extend_schema(
        operation_id=name,
        parameters=[
            _query_parameter(key, schema, required=key in required)
            for key, schema in fields.items()
        ],
        request={FILE: OpenApiTypes.BINARY} if takes is bytes else takes,
        responses=responses,
    )


def _query_parameter(name: str, schema: dict[str, Any], *, required: bool) -> OpenApiParameter:
    # A query has no null: such a field is left out.
    [kind] = [each for each in schema.get("anyOf", [{}]) if each != {"type": "null"}]
    own = {key: value for key, value in schema.items() if key != "anyOf" and value is not None}
    description = own.pop("description", "")
    return OpenApiParameter(name, own | kind, required=required, description=description)
