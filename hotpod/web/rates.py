"""Request rates. Each process counts for itself, so that no outage of a cache can refuse a seal."""

import ipaddress
import threading
import time
from collections import Counter
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest

from hotpod.api.keys import key_in
from launchpad.errors import Refusal


class RateLimited(Refusal):
    http_status = 429


class RateCounter:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._minute = 0
        self._counts: Counter[tuple[str, int]] = Counter()

    def count(self, request: HttpRequest) -> None:
        minute, second = divmod(int(time.time()), 60)
        address = client_address(request)
        # A caller with no key is known by its address, which many keys may share in a rush.
        caller = f"key {key}" if (key := _checked_key(request)) else address
        with self._lock:
            if minute != self._minute:
                self._minute, self._counts = minute, Counter()
            # A caller that is over its own limit does not use up its neighbours'.
            for kind, name in {"caller": caller, "address": address}.items():
                if self._counts[kind, hash(name)] >= (limit := settings.REQUESTS_A_MINUTE[kind]):
                    raise RateLimited(
                        "rate_limited",
                        f"This {kind} is over the limit of {limit:,} requests a minute.",
                        remedy=f"Nothing was changed. Send it again in {60 - second} seconds.",
                        retry_after=60 - second,
                    )
            self._counts.update([("caller", hash(caller)), ("address", hash(address))])


def _checked_key(request: HttpRequest) -> str:
    """Return the key where a wrong one is refused. Elsewhere each invented key would get a rate."""
    path = request.path_info.rstrip("/")
    return key_in(request) if path.startswith("/api/") and path != "/api/v1/logins" else ""


def client_address(request: HttpRequest) -> str:
    """Return the address that the outermost trusted proxy saw. Earlier ones may be forged."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    address: str = [*forwarded, request.META["REMOTE_ADDR"]][-1 - settings.PROXIES :][0]
    with suppress(ValueError):
        if not (ipv6 := ipaddress.IPv6Address(address)).ipv4_mapped:
            return str(ipaddress.IPv6Network((ipv6, 64), strict=False))  # One subscriber's share.
    return address
