"""An act that is sent twice happens once, and both requests get its answer.

A row claims the act before it starts, and takes its answer afterwards. No transaction is open in
between. An answer can hold an agent's key or a session's cookie, so it is encrypted under the
secret that names the act, which the site does not keep.
"""

import logging
import threading
import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from http import HTTPStatus

from cryptography.fernet import Fernet
from django.db import DatabaseError, connection
from django.http import HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from hotpod.models import Act
from launchpad.documents import Document
from launchpad.errors import Invalid, Refusal

LIFETIME = timedelta(days=1)
WAIT_SECONDS = 10  # Short, since a request that waits holds one of the server's threads.
POLL_SECONDS = 0.1
LEASE = timedelta(seconds=15)  # A claim that is not renewed for this long has lost its process.

logger = logging.getLogger(__name__)


class Answer(Document):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: str


def is_refusal(response: HttpResponse) -> bool:
    """Return whether nothing was done. A 500 does not count, since it can follow the act."""
    return response.status_code >= 400 and response.status_code != HTTPStatus.INTERNAL_SERVER_ERROR


def act_once(
    secret: str,
    act: Callable[[], HttpResponse],
    *,
    request: str = "",
    refused: Callable[[HttpResponse], bool] = is_refusal,
    next_secret: Callable[[HttpResponse], str] | None = None,
) -> HttpResponse:
    """Do `act` and return its answer, or return the kept answer if this is a repeat.

    `secret` names the act, and only its sender knows it. A repeat must have the same `request`.

    An answer that was `refused` changed nothing. It is not kept, so the act can be tried again.
    `next_secret` gives the act's name for a sender that has already heard a part of the answer.
    """
    if stored := _claim_or_await(secret, request):
        return _unpacked(_cipher(secret).decrypt(stored))
    with _renewing_claim(_row(secret, request).name):
        response = act()
    if refused(response):
        Act.objects.filter(name=_row(secret, request).name).delete()
        return response
    for each in {secret, next_secret(response) if next_secret else secret}:
        _row(each, request, answer=_cipher(each).encrypt(_packed(response)).decode()).save()
    return response


def _claim_or_await(secret: str, request: str) -> str | None:
    """Return the first request's answer, or None if this request is the first."""
    own, give_up_at = _row(secret, request), time.monotonic() + WAIT_SECONDS
    Act.objects.filter(expires_at__lte=timezone.now()).delete()
    while True:
        now = timezone.now()
        claim = {"request": own.request, "expires_at": own.expires_at, "running_until": now + LEASE}
        act, is_first = Act.objects.get_or_create(name=own.name, defaults=claim)
        if is_first:
            return None
        if act.request != own.request:
            raise Invalid(
                "idempotency_key_reused",
                "This Idempotency-Key was first sent with another request.",
                remedy="Nothing was changed. Make a new one for each act.",
            )
        if act.answer:
            return act.answer
        if not act.running_until or act.running_until <= now:
            # Its process may have died after the act, so a claim is never taken over.
            raise Refusal(
                "interrupted",
                "This was sent before, and the site was interrupted before it could answer. "
                "It may or may not have been done, and it was not done again now.",
                remedy="Check whether it was done. If not, start it again: from a newly loaded "
                "page, with a new command, or with a new Idempotency-Key.",
            )
        if time.monotonic() >= give_up_at:
            raise Refusal(
                "still_running",
                "This was sent before, and the site has not finished with it.",
                remedy="Send it again in a moment. It will not happen twice.",
                retry_after=1,
            )
        time.sleep(POLL_SECONDS)


@contextmanager
def _renewing_claim(name: str) -> Iterator[None]:
    """Show repeats that this process is alive. An act that ends quickly makes no query for it."""
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 3):
            try:
                Act.objects.filter(name=name).update(running_until=timezone.now() + LEASE)
            except DatabaseError as error:
                logger.warning("could not renew the claim on an act: %s", error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _row(secret: str, request: str, answer: str = "") -> Act:
    return Act(
        name=_derived("name", secret).hex(),
        request=_derived("request", secret + request).hex(),
        answer=answer,
        expires_at=timezone.now() + LIFETIME,
    )


def _cipher(secret: str) -> Fernet:
    return Fernet(urlsafe_b64encode(_derived("cipher", secret)))


def _derived(purpose: str, secret: str) -> bytes:
    # Stored answers were encrypted with this salt, so it cannot change.
    return salted_hmac(f"hotpod.web.once.{purpose}", secret, algorithm="sha256").digest()


def _packed(response: HttpResponse) -> bytes:
    answer = Answer(
        status=response.status_code,
        headers=dict(response.headers),
        cookies=[cookie.OutputString() for cookie in response.cookies.values()],
        content=response.text,
    )
    return zlib.compress(answer.model_dump_json().encode())


def _unpacked(packed: bytes) -> HttpResponse:
    answer = Answer.model_validate_json(zlib.decompress(packed))
    response = HttpResponse(answer.content, status=answer.status, headers=answer.headers)
    for cookie in answer.cookies:
        response.cookies.load(cookie)
    return response
