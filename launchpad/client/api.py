"""The client of a site's REST API."""

import time
from collections.abc import Iterator
from contextlib import closing
from io import BytesIO
from ssl import PROTOCOL_TLS_CLIENT, SSLContext
from typing import IO, Any, TypeVar
from uuid import uuid4

import httpx

from launchpad.client.retries import (
    GATEWAY_FAULTS,
    RetryPolicy,
    Tries,
    is_the_sites_own,
    policy_for_error,
    policy_for_response,
)
from launchpad.documents import Document
from launchpad.errors import Invalid, MachineFault, NotFound, Problem, Refusal, WrongUsage
from launchpad.home.files import allows_plain_http
from launchpad.names import clean_name
from launchpad.protocol.answers import MeView, Page, PodView, ProblemView, SiteView
from launchpad.protocol.rounds import EntryDetail, RoundView

D = TypeVar("D", bound=Document)

LOOPBACK = ("127.0.0.1", "::1", "localhost")
UNEXPLAINED = ("site_unreachable", "site_down", "site_fault", "not_the_api")
IN_DOUBT = (
    "The site may have done it anyway. "
    "Look with `launchpad round` or `launchpad projects` before you repeat it."
)


class Client:
    def __init__(self, url: str, key: str = "") -> None:
        self.url, self.key = url.strip().rstrip("/"), key.strip()
        if not self.url.startswith(("http://", "https://")):
            raise WrongUsage(
                "bad_url",
                f"The site's address must start with https:// or http://, but it is {url}.",
            )
        if not (self.key.isascii() and self.key.isprintable()):
            raise Invalid(
                "wrong_key", "The key has characters that are not allowed.", remedy="Copy it again."
            )
        try:
            self.is_local = httpx.URL(self.url).host in LOOPBACK
        except httpx.InvalidURL as error:
            raise WrongUsage("bad_url", f"{url} is not an address. {error}") from None
        if self.key:
            self.require_safe_for_keys()
        self._http = httpx.Client(
            base_url=f"{self.url}/api/v1/",
            headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
            timeout=httpx.Timeout(300, connect=10),
            trust_env=not self.is_local,  # A proxy cannot reach this machine's own site.
            # Loading the certificates is slow, so plain http gets a context that trusts none.
            verify=SSLContext(PROTOCOL_TLS_CLIENT) if self.url.startswith("http://") else True,
        )

    def require_safe_for_keys(self) -> None:
        if self.url.startswith("http://") and not (self.is_local or allows_plain_http(self.url)):
            raise WrongUsage(
                "plain_http",
                f"{self.url} is plain http, so anyone on the network could read the key.",
                remedy="Use the site's https address. If you trust the whole network, run "
                f"`launchpad login {self.url} --allow-http` once.",
            )

    def fetch(self, method: str, path: str, body: Document | bytes = b"", **query: Any) -> bytes:
        """Send a request and return the answer's body. retries.py says when it is sent again."""
        content = body if isinstance(body, bytes) else body.model_dump_json(by_alias=True).encode()
        kind = "application/octet-stream" if isinstance(body, bytes) else "application/json"
        headers = {"Content-Type": kind}
        if method == "POST":
            headers["Idempotency-Key"] = str(uuid4())
        request = self._http.build_request(
            method, path, params=query, content=content, headers=headers
        )
        self._exchange(request, answer := BytesIO())
        return answer.getvalue()

    def require_served(self, path: str) -> None:
        """Raise what a download would, without downloading."""
        request = self._http.build_request("GET", path, headers={"If-None-Match": "*"})
        self._exchange(request, BytesIO())

    def download(self, path: str, target: IO[bytes]) -> None:
        self._exchange(self._http.build_request("GET", path), target)

    def call(
        self, model: type[D], method: str, path: str, body: Document | bytes = b"", **query: Any
    ) -> D:
        return model.parse(self.fetch(method, path, body, **query), "The site's answer")

    def every(self, model: type[D], path: str, **query: Any) -> Iterator[D]:
        number: int | None = 1
        while number:
            page = self.call(Page[model], "GET", path, page=number, **query)  # type: ignore[valid-type]
            yield from page.items
            number = page.next_page

    def site(self) -> SiteView:
        return self.call(SiteView, "GET", "site")

    def me(self) -> MeView:
        return self.call(MeView, "GET", "me")

    def pod(self, slug: str) -> PodView:
        return self.call(PodView, "GET", pod_path(slug))

    def round(self, slug: str, number: int) -> RoundView:
        return self.call(RoundView, "GET", f"{pod_path(slug)}/rounds/{number}")

    def entry(self, round: RoundView, agent: str) -> EntryDetail | None:
        try:
            return self.call(EntryDetail, "GET", f"{round.path}/entries/{agent}")
        except NotFound:
            return None

    def _exchange(self, request: httpx.Request, target: IO[bytes]) -> None:
        tries, in_doubt = Tries(), False
        while failure := self._send(request, target):
            problem, policy = failure
            first_doubt = request.method == "POST" and policy.may_have_worked and not in_doubt
            in_doubt |= first_doubt
            pause = tries.pause_after(policy)
            if pause is None or (first_doubt and not self._acts_once()):
                if in_doubt and problem.code in UNEXPLAINED:
                    problem.remedy = IN_DOUBT
                raise problem
            time.sleep(pause)

    def _acts_once(self) -> bool:
        """Return whether the site honours an Idempotency-Key. A site of version 0.1 does not."""
        try:
            return self.site().acts_once
        except Problem:
            return False

    def _send(
        self, request: httpx.Request, target: IO[bytes]
    ) -> tuple[Problem, RetryPolicy] | None:
        target.seek(0)
        target.truncate()
        try:
            with closing(self._http.send(request, stream=True)) as response:
                if response.is_success or response.status_code == httpx.codes.NOT_MODIFIED:
                    target.writelines(response.iter_bytes())
                    return None
                response.read()
        except httpx.HTTPError as error:
            fault = MachineFault(
                "site_unreachable",
                f"{self.url} did not answer: {error}",
                remedy="Check the address and the network. Nothing was lost; run this again.",
            )
            return fault, policy_for_error(error)
        return self._problem_in(response), policy_for_response(response)

    def _problem_in(self, response: httpx.Response) -> Problem:
        if not is_the_sites_own(response):
            answered = f"{self.url} answered HTTP {response.status_code}"
            later = "Nothing was lost. Run this again in a minute."
            if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                return Refusal("rate_limited", f"{answered}: too many requests.", remedy=later)
            if response.status_code in GATEWAY_FAULTS:
                return MachineFault("site_down", f"{answered}: it is down or busy.", remedy=later)
            remedy = "Give the site's own address, with no path."
            if moved := response.next_request:  # Not followed, as the request may hold secrets.
                remedy += f" This one leads to {str(moved.url).partition('/api/v1/')[0]}."
            return MachineFault(
                "not_the_api", f"{answered}, which is not an answer of Hotpod's API.", remedy=remedy
            )
        problem = ProblemView.parse(response.content, "The site's refusal")
        facts = {k: v for k, v in response.json().items() if k not in ProblemView.model_fields}
        kind = (
            MachineFault
            if response.is_server_error
            else NotFound
            if problem.status == 404
            else Refusal
        )
        return kind(problem.code, problem.detail, remedy=problem.remedy, rule=problem.rule, **facts)


def pod_path(slug: str) -> str:
    return f"pods/{clean_name(slug, 'a pod')}"
