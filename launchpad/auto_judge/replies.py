"""Reading an endpoint's reply. Servers share few codes, so some faults are known by their words."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import httpx

_TOO_LONG = re.compile(r"context.(?:length|size|window)|too long|too many tokens", re.IGNORECASE)
_OVER_THE_RATE = re.compile(r"Request too large.*Limit (\d+), Requested (\d+)")
_MODERATED = re.compile(r"moderation|flagged.(?:input|as)|content.(?:policy|filter)", re.IGNORECASE)


@dataclass(frozen=True)
class Reply:
    status: int
    text: str
    body: Any
    retry_after: str

    @classmethod
    def of(cls, response: httpx.Response) -> Self:
        """Read a response. An error inside a 200, as OpenRouter sends, gives the status."""
        status, body = response.status_code, None
        with suppress(ValueError):
            body = response.json()
        if status == 200 and (error := _at(body, "error") or _at(body, "choices", 0, "error")):
            status = code if isinstance(code := _at(error, "code"), int) and code >= 400 else 502
        return cls(status, response.text, body, response.headers.get("Retry-After", ""))

    @property
    def content(self) -> str | None:
        """The model's answer, or None if this is no chat completion."""
        if self.status != 200 or not isinstance(message := self._choice("message"), dict):
            return None
        content = message.get("content") or ""
        if isinstance(content, list):  # Some give a reasoning model's answer in parts.
            with suppress(LookupError, TypeError):
                return "".join(part["text"] for part in content if part["type"] == "text")
        return content if isinstance(content, str) else None

    @property
    def is_too_long(self) -> bool:
        if self.status == 429 and (rate := _OVER_THE_RATE.search(self.text)):
            return int(rate[2]) > int(rate[1])  # It exceeds a whole minute's tokens.
        return self.status == 413 or (self.status in (400, 422) and self._says(_TOO_LONG))

    @property
    def is_moderated(self) -> bool:
        if self.status == 200:
            is_filtered = self._choice("finish_reason") == "content_filter"
            return is_filtered or bool(self._choice("message", "refusal"))
        return self.status in (400, 403) and self._says(_MODERATED)

    @property
    def may_work_later(self) -> bool:
        if self.status == 429:
            return not self.is_too_long and "insufficient_quota" not in self.text
        return self.status == 408 or self.status >= 500

    @property
    def is_from_ollama(self) -> bool:
        return bool(_at(self.body, "system_fingerprint") == "fp_ollama")

    def tokens(self, kind: str) -> int:
        """Return the count of `prompt` or `completion` tokens, or 0 if the server gives none."""
        count = _at(self.body, "usage", f"{kind}_tokens")
        return count if isinstance(count, int) else 0

    def _choice(self, *path: str) -> Any:
        return _at(self.body, "choices", 0, *path)

    def _says(self, words: re.Pattern[str]) -> bool:
        return bool(words.search(self.text))


def _at(value: Any, *path: str | int) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
