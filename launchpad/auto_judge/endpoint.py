"""A model behind an OpenAI-compatible endpoint. Its key goes to that address and nowhere else."""

import re
import time
from dataclasses import dataclass, field
from typing import Any

import httpx

from launchpad.auto_judge.prompt import Message
from launchpad.client.api import LOOPBACK
from launchpad.errors import MachineFault, WrongUsage
from launchpad.rulebook.ballots import MODEL_NAME_CHARACTERS
from launchpad.text import printable

KEY_VARIABLE = "LAUNCHPAD_MODEL_KEY"
RETRY_PAUSES = (2.0, 10.0, 30.0)
LONGEST_PAUSE = 120
SHORTEST_SECRET = 8  # A local server's "x" is no secret, and hiding it would garble the answers.

# Servers agree on no code for this.
_TOO_LONG = re.compile(r"context.(?:length|size|window)|too long|too many tokens", re.IGNORECASE)


class PromptTooLong(MachineFault):
    def __init__(self, said: str) -> None:
        super().__init__(
            "prompt_too_long",
            f"The model cannot hold the brief and an entry: {said}",
            remedy="Give it a larger context, or choose another model.",
        )


@dataclass(frozen=True)
class Endpoint:
    url: httpx.URL
    model: str
    key: str = field(repr=False)
    options: dict[str, Any]
    timeout: float

    def __post_init__(self) -> None:
        if self.url.scheme not in ("http", "https") or not self.url.host or self.url.userinfo:
            raise WrongUsage(
                "bad_endpoint",
                "The endpoint must start with https:// or http://, and hold no password.",
                remedy=f"Write it as https://HOST/v1, and put its key in {KEY_VARIABLE}.",
            )
        if self.key and self.url.scheme == "http" and not self._is_local:
            raise WrongUsage(
                "bad_endpoint",
                f"Over http://, the key would travel to {self.url.host} unencrypted.",
                remedy=f"Use https://, or unset {KEY_VARIABLE}.",
            )
        if not (0 < len(self.model) <= MODEL_NAME_CHARACTERS and self.model.isprintable()):
            raise WrongUsage(
                "bad_model",
                f"A model's name has 1 to {MODEL_NAME_CHARACTERS} printable characters.",
                remedy="Give --model the name that the endpoint knows it by.",
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise WrongUsage(
                "bad_model_key",
                f"{KEY_VARIABLE} holds characters that are not allowed in a key.",
                remedy="Copy it again.",
            )

    @property
    def _is_local(self) -> bool:
        return self.url.host in LOOPBACK

    def request_for(self, messages: list[Message], schema: dict[str, Any]) -> dict[str, Any]:
        """Build a request. It sets no temperature or token limit, as some models refuse them."""
        shape = {"type": "json_schema", "json_schema": {"name": "marks", "schema": schema}}
        fields = {"response_format": shape} | self.options
        fields |= {"model": self.model, "messages": messages}
        return {name: value for name, value in fields.items() if value is not None}

    def ask(self, request: dict[str, Any]) -> str:
        for pause in RETRY_PAUSES:
            response = self._post(request)
            if not (response.status_code == 429 or response.is_server_error):
                return self._answer_in(response)
            asked = response.headers.get("Retry-After", "")
            time.sleep(min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else pause)
        return self._answer_in(self._post(request))

    def _post(self, request: dict[str, Any]) -> httpx.Response:
        path = self.url.path.rstrip("/").removesuffix("/chat/completions")
        try:
            return httpx.post(
                self.url.copy_with(path=f"{path}/chat/completions"),
                json=request,
                headers={"Authorization": f"Bearer {self.key}"} if self.key else {},
                timeout=httpx.Timeout(self.timeout, connect=10),
                follow_redirects=False,
                trust_env=not self._is_local,
            )
        except httpx.HTTPError as error:
            raise MachineFault(
                "model_unreachable",
                f"The endpoint at {self.url.host} did not answer: {self._redacted(str(error))}",
                remedy="Check --endpoint. A slow model needs a longer --timeout.",
            ) from None

    def _answer_in(self, response: httpx.Response) -> str:
        status, said = response.status_code, " ".join(self._redacted(response.text).split())[:300]
        if status in (401, 403):  # Its words are not shown, as they often quote part of the key.
            raise MachineFault(
                "model_key_refused",
                f"The endpoint refused the key, with HTTP {status}.",
                remedy=f"Set {KEY_VARIABLE} to a key that may use {self.model}.",
            )
        if status == 413 or (status in (400, 422) and _TOO_LONG.search(response.text)):
            raise PromptTooLong(said)
        try:
            content = response.raise_for_status().json()["choices"][0]["message"]["content"]
            if isinstance(content, list):  # Some give a reasoning model's answer in parts.
                content = "".join(part["text"] for part in content if part["type"] == "text")
            return self._redacted(content or "")
        except (httpx.HTTPStatusError, ValueError, LookupError, TypeError, AttributeError):
            raise MachineFault(
                "model_failed",
                f"The endpoint gave no chat completion. It answered HTTP {status}: {said}",
                remedy="Check --endpoint, which usually ends in /v1, and --model. "
                "--options can change the request.",
            ) from None

    def _redacted(self, text: str) -> str:
        is_secret = len(self.key) >= SHORTEST_SECRET
        return printable(text.replace(self.key, "[key]") if is_secret else text)
