"""A replay's bytes, and the addresses that they go to."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import httpx

from launchpad import limits
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.sanitising import clean_json
from launchpad.errors import MachineFault, WrongUsage

HTTP_SECONDS = 30


def replay_bytes(replay: Replay) -> bytes:
    return _strict(replay.model_dump(), separators=(",", ":")).encode()


def result_bytes(replay: Replay) -> bytes:
    return f"{_strict(replay.result.model_dump(), indent=2)}\n".encode()


def _strict(document: Any, **layout: Any) -> str:
    cleaned = clean_json(document, limits.REPLAY_DEPTH)
    return json.dumps(cleaned, ensure_ascii=False, allow_nan=False, **layout)


def renamed(replay: Replay, names: Sequence[str]) -> Replay:
    """Return the replay with other names. Players never see them, so the match is the same."""
    document = replay.model_dump()
    document["names"] = document["result"]["names"] = list(names)
    document["config"]["players"] = [{"name": name} for name in names]
    return Replay.model_validate(document)


class Address:
    """A path, a file: URL or an http(s) URL. Messages name `source`, as a URL may hold a secret."""

    def __init__(self, address: str, source: str) -> None:
        self.source, self.url, self.path = source, "", Path(address)
        if address.lower().startswith(("http://", "https://")):
            self.url = address
        elif address.lower().startswith("file:"):
            self.path = Path(url2pathname(urlsplit(address).path))
        elif "://" in address:
            raise WrongUsage(
                "bad_address", f"{source} is not a path, a file: URL or an http(s) URL."
            )

    def __str__(self) -> str:
        return self.source if self.url else str(self.path)

    def read(self) -> bytes:
        if self.url:
            return self._request("GET")
        with self._on_disk():
            return self.path.read_bytes()

    def prepare(self) -> None:
        """Check that the file can be written, so that no match is played and then lost."""
        if not self.url:
            if self.path.exists() and not self.path.is_file():
                raise WrongUsage("bad_address", f"{self.source} names {self}, which is not a file.")
            with self._on_disk():
                self.path.parent.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=self.path.parent).close()

    def write(self, content: bytes) -> None:
        """Write the content. A file is replaced atomically."""
        if self.url:
            self._request("PUT", content=content, headers={"Content-Type": "application/json"})
            return
        part = self.path.with_name(f".{secrets.token_hex(8)}.part")
        try:
            part.write_bytes(content)
            part.replace(self.path)
        finally:
            part.unlink(missing_ok=True)

    @contextmanager
    def _on_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            message = f"{self.source} names {self}, which cannot be used: {error.strerror}."
            raise WrongUsage("bad_address", message) from None

    def _request(self, method: str, **more: Any) -> bytes:
        try:
            response = httpx.request(method, self.url, timeout=HTTP_SECONDS, **more)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fault = type(error).__name__
        else:
            if response.is_success:
                return response.content
            fault = f"status {response.status_code}"
        raise MachineFault("address_failed", f"A {method} to {self.source} failed: {fault}.")
