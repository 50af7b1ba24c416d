"""Fetches a round's beacon from drand relays. No relay is trusted: every answer is verified."""

import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from ssl import PROTOCOL_TLS_CLIENT, SSLContext
from typing import Annotated

import httpx
from pydantic import ConfigDict, StringConstraints

from launchpad.documents import Document
from launchpad.errors import Invalid, MachineFault, Refusal
from launchpad.sealing.chain import Beacon, DrandChain

QUICKNET_RELAYS = (
    "https://api.drand.sh",
    "https://api2.drand.sh",
    "https://api3.drand.sh",
    "https://drand.cloudflare.com",
)
QUICKNET_T_RELAYS = ("https://pl-us.testnet.drand.sh",)

SECONDS_PER_RELAY = 5.0
ANSWER_BYTES = 4096
# A relay that still lacks a round this long after it was due is broken, not merely behind.
USUAL_LAG = timedelta(minutes=1)


class BeaconNotYet(Refusal):
    def __init__(self, round: int, due: datetime) -> None:
        super().__init__(
            "beacon_not_yet",
            f"drand has not published round {round} yet. It is due at {due:%Y-%m-%d %H:%M:%S} UTC.",
            remedy="Try again after that time.",
            round=round,
            due=due.isoformat(),
        )


class _RelayFailure(Exception):
    """What a relay did instead of giving the beacon."""


class _Unpublished(_RelayFailure):
    pass


class _Answer(Document):
    model_config = ConfigDict(extra="ignore")

    round: int
    signature: Annotated[str, StringConstraints(pattern=r"^([0-9a-fA-F]{2})+$")]


def fetch_beacon(chain: DrandChain, round: int, relays: Sequence[str]) -> Beacon:
    due = chain.time_of(round)
    overdue = datetime.now(UTC) - due
    if overdue < timedelta(0):
        raise BeaconNotYet(round, due)
    failures: dict[str, _RelayFailure] = {}
    for relay in relays:
        try:
            body = _download_in_time(f"{relay.rstrip('/')}/{chain.hash}/public/{round}")
            return _verified(body, chain, round)
        except _RelayFailure as failure:
            failures[relay] = failure
    if overdue <= USUAL_LAG and any(
        isinstance(failure, _Unpublished) for failure in failures.values()
    ):
        raise BeaconNotYet(round, due)
    causes = "; ".join(f"{relay} {failure}" for relay, failure in failures.items()) or "none is set"
    raise MachineFault(
        "drand_unreachable",
        f"No relay gave drand round {round}: {causes}.",
        remedy="Check the network and this machine's clock, or use another relay.",
    )


def _verified(body: bytes, chain: DrandChain, round: int) -> Beacon:
    try:
        answer = _Answer.parse(body, "The answer")
    except Invalid:
        raise _RelayFailure("sent something that is not a beacon") from None
    if answer.round != round:
        raise _RelayFailure(f"sent round {answer.round} instead")
    try:
        return chain.verify(round, bytes.fromhex(answer.signature))
    except Invalid:
        raise _RelayFailure("sent a false signature") from None


def _download_in_time(url: str) -> bytes:
    # httpx limits each read, so a name look-up or a trickle of bytes could outlast its timeout.
    body: Future[bytes] = Future()
    deadline = time.monotonic() + SECONDS_PER_RELAY

    def download() -> None:
        try:
            body.set_result(_download(url, deadline))
        except Exception as error:
            body.set_exception(error)

    threading.Thread(target=download, daemon=True).start()
    try:
        return body.result(SECONDS_PER_RELAY)
    except (TimeoutError, httpx.TimeoutException):
        raise _RelayFailure(f"did not answer within {SECONDS_PER_RELAY:g} s") from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise _RelayFailure(f"could not be reached ({error})") from None


def _download(url: str, deadline: float) -> bytes:
    # A proxy from the environment could not reach this machine's own beacon.
    may_use_proxy = httpx.URL(url).host not in ("127.0.0.1", "::1", "localhost")
    headers = {"Accept-Encoding": "identity"}
    # Loading the certificates is slow, so plain http gets a context that trusts none.
    verify = SSLContext(PROTOCOL_TLS_CLIENT) if url.startswith("http://") else True
    with httpx.stream(
        "GET",
        url,
        headers=headers,
        timeout=SECONDS_PER_RELAY,
        trust_env=may_use_proxy,
        verify=verify,
    ) as response:
        if response.status_code in (404, 425):
            raise _Unpublished(f"does not have it (HTTP {response.status_code})")
        if response.status_code != 200:
            raise _RelayFailure(f"answered HTTP {response.status_code}")
        body = b""
        for part in response.iter_raw():
            body += part
            if len(body) > ANSWER_BYTES:
                raise _RelayFailure(f"sent more than {ANSWER_BYTES} bytes")
            if time.monotonic() > deadline:
                raise TimeoutError
        return body
