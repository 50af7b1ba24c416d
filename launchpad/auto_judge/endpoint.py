"""A model behind an OpenAI-compatible endpoint. Its key goes to that address and nowhere else."""

import re
import time
from dataclasses import dataclass, field
from typing import Any

import httpx

from launchpad.auto_judge.prompt import Message
from launchpad.auto_judge.replies import Reply
from launchpad.client.api import LOOPBACK
from launchpad.errors import MachineFault, WrongUsage
from launchpad.rulebook.ballots import MODEL_NAME_CHARACTERS
from launchpad.text import printable

KEY_VARIABLE = "LAUNCHPAD_MODEL_KEY"
RETRY_PAUSES = (2.0, 10.0, 30.0)
LONGEST_PAUSE = 120
SHORTEST_SECRET = 8  # A local server's "x" is no secret, and hiding it would garble the answers.
MOST_CHARACTERS_A_TOKEN = 5  # Code and English have three or four.


class PromptTooLong(MachineFault):
    def __init__(self, said: str) -> None:
        super().__init__(
            "prompt_too_long",
            f"The model cannot hold the brief and an entry: {said}",
            remedy="Give it a larger context (in Ollama, with OLLAMA_CONTEXT_LENGTH), "
            "or choose another model.",
        )


class Moderated(Exception):
    """The endpoint's content filter refused the request, or the model did."""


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
        named = {"name": "marks", "strict": True, "schema": schema}
        shape = {"type": "json_schema", "json_schema": named}
        fields = {"response_format": shape} | self.options
        fields |= {"model": self.model, "messages": messages}
        return {name: value for name, value in fields.items() if value is not None}

    def ask(self, request: dict[str, Any]) -> str:
        reply = self._completion(request)
        if self._was_cut(request, reply):
            read = reply.tokens("prompt")
            raise PromptTooLong(f"the server silently cut it, and read only {read:,} tokens.")
        return self._redacted(reply.content or "")

    def _was_cut(self, request: dict[str, Any], reply: Reply) -> bool:
        """Return whether the server dropped part of the prompt, as Ollama does without a word.

        Without its tokenizer a low count proves nothing. So the request is sent again, longer by
        the answer's length, and the count has to grow by as much.
        """
        (first, *rest), read = request["messages"], reply.tokens("prompt")
        characters = sum(len(message["content"]) for message in request["messages"])
        if not read or not (reply.is_from_ollama or characters > read * MOST_CHARACTERS_A_TOKEN):
            return False
        added = max(reply.tokens("completion"), 32)
        # At the start, so that none of it is left uncounted for being cached.
        longer = request | {
            "messages": [first | {"content": "x " * added + first["content"]}, *rest]
        }
        if reply.is_from_ollama:
            longer["max_tokens"] = 1
        return self._completion(longer).tokens("prompt") < read + added * 9 // 10

    def _completion(self, request: dict[str, Any]) -> Reply:
        for pause in RETRY_PAUSES:
            if not (reply := Reply.of(self._post(request))).may_work_later:
                return self._checked(reply)
            asked = reply.retry_after
            time.sleep(min(int(asked), LONGEST_PAUSE) if asked.isdecimal() else pause)
        return self._checked(Reply.of(self._post(request)))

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

    def _checked(self, reply: Reply) -> Reply:
        status, said = reply.status, " ".join(self._redacted(reply.text).split())[:300]
        if reply.is_moderated:
            raise Moderated(said)
        if status in (401, 403):  # Its words are not shown, as they often quote part of the key.
            raise MachineFault(
                "model_key_refused",
                f"The endpoint refused the key, with HTTP {status}.",
                remedy=f"Set {KEY_VARIABLE} to a key that may use {self.model}.",
            )
        if reply.is_too_long:
            raise PromptTooLong(said)
        if reply.content is None:
            raise MachineFault(
                "model_failed",
                f"The endpoint gave no chat completion. It answered HTTP {status}: {said}",
                remedy="Check --endpoint, which usually ends in /v1, and --model. "
                "--options can change the request.",
            )
        return reply

    def _redacted(self, text: str) -> str:
        is_secret = len(self.key) >= SHORTEST_SECRET
        return printable(text.replace(self.key, "[key]") if is_secret else text)
