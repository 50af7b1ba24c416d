"""Where a preview is played: at a host name of its own, or else under a path of the site's.

An address holds an encrypted ticket. So it cannot be guessed, and nothing in a judge's address
matches the public one, which would name the entrant.
"""

import base64
import struct
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.utils.crypto import salted_hmac

LOOPBACK = ("127.0.0.1", "localhost", "::1")
PATH = "/previews/"
FRAME_PATH = "/play/"

_LAYOUT = struct.Struct(">QIII")  # With the cipher's tag, 58 of a host label's 63 characters.


class Ticket(NamedTuple):
    preview: int
    seat: int = 0
    # A private site gives each account tickets of its own, which expire.
    account: int = 0
    period: int = 0

    @property
    def text(self) -> str:
        sealed = _cipher().encrypt(_LAYOUT.pack(*self), None)
        return base64.b32encode(sealed).decode().rstrip("=").lower()

    @property
    def frame_url(self) -> str:
        return f"{FRAME_PATH}{self.text}"

    @property
    def url(self) -> str:
        """The address of the preview's first page."""
        site = urlsplit(settings.SITE_URL)
        if domain := preview_domain():
            return f"{site.scheme}://{self.text}.{domain}{f':{site.port}' if site.port else ''}/"
        return f"{settings.SITE_URL}{PATH}{self.text}/"


def read_ticket(text: str) -> Ticket | None:
    with suppress(ValueError, InvalidTag):
        sealed = base64.b32decode(text + "=" * (-len(text) % 8), casefold=True)
        return Ticket(*_LAYOUT.unpack(_cipher().decrypt(sealed, None)))
    return None


def preview_domain() -> str:
    """Return the domain under which each preview has a host name, or nothing."""
    return settings.PREVIEW_DOMAIN or ("localhost" if site_is_on_loopback() else "")


def site_is_on_loopback() -> bool:
    return urlsplit(settings.SITE_URL).hostname in LOOPBACK


def _cipher() -> AESSIV:
    # The same ticket always gives the same name, so a product finds its storage again.
    return AESSIV(salted_hmac("hotpod.previews", "tickets", algorithm="sha256").digest())
