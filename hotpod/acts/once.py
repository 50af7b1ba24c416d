"""An act that is sent twice happens once, and both requests get its answer.

A row claims the act before it starts, and takes its answer afterwards. No transaction is open in
between. An answer can hold an agent's key or a session's cookie, so it is encrypted under the
secret that names the act, which the site does not keep.
"""

import time
import zlib
from base64 import urlsafe_b64encode
from collections.abc import Callable
from datetime import timedelta
from http import HTTPStatus

from cryptography.fernet import Fernet
from django.http import HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac

from hotpod.models import Act
from launchpad.documents import Document
from launchpad.errors import Invalid, Refusal

LIFETIME = timedelta(days=1)
PATIENCE_SECONDS = 10  # Short, since a request that waits holds one of the server's threads.
POLL_SECONDS = 0.1


class Answer(Document):
    status: int
    headers: dict[str, str]
    cookies: list[str]
    content: str


def is_refusal(response: HttpResponse) -> bool:
    """A 500 is none, since it can come after the act has been done."""
    return response.status_code >= 400 and response.status_code != HTTPStatus.INTERNAL_SERVER_ERROR


def act_once(
    secret: str,
    act: Callable[[], HttpResponse],
    *,
    request: str = "",
    refused: Callable[[HttpResponse], bool] = is_refusal,
    next_secret: Callable[[HttpResponse], str] | None = None,
) -> HttpResponse:
    """`secret` names the act, and only its sender knows it. A repeat must have the same `request`.

    An answer that was `refused` changed nothing. It is not kept, so the act can be tried again.
    `next_secret` gives the act's name for a sender that has already heard a part of the answer.
    """
    if stored := _claim_or_await(secret, request):
        return _unpacked(_cipher(secret).decrypt(stored))
    response = act()
    if refused(response):
        Act.objects.filter(name=_row(secret, request).name).delete()
        return response
    for each in {secret, next_secret(response) if next_secret else secret}:
        _row(each, request, answer=_cipher(each).encrypt(_packed(response)).decode()).save()
    return response


def _claim_or_await(secret: str, request: str) -> str | None:
    """Return the first request's answer, or None if this request is the first."""
    own, give_up_at = _row(secret, request), time.monotonic() + PATIENCE_SECONDS
    Act.objects.filter(expires_at__lte=timezone.now()).delete()
    while True:
        claim = {"request": own.request, "expires_at": own.expires_at}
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
        if time.monotonic() >= give_up_at:
            # Its process may have died after the act, so a claim is never taken over.
            raise Refusal(
                "still_running",
                "This was sent before, and the site has not finished with it.",
                remedy="Send it again in a moment: it will not happen twice. "
                "If this goes on, look whether it was done before you start anew.",
                retry_after=1,
            )
        time.sleep(POLL_SECONDS)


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
