"""Reads what each preset's program says of its own run: tokens, cost and errors."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LOG = "agent.log"
AIDER_EVENTS = "aider-events.jsonl"
TRAJECTORY = "trajectory.json"
AIDER_HAS_NO_KEY = "No LLM model was specified and no API keys were provided."
NO_RESULT = "It ended without reporting a result."

_CLAUDE_TOKENS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"]
_AIDER_OUTCOME = re.compile(r"Tokens: |litellm\.\w+Error|Model .* has hit a token limit")


@dataclass(frozen=True)
class Report:
    tokens: int | None = None  # Sent and received, with those from a cache.
    cost_usd: float | None = None
    error: str = ""


def claude(logs: Path) -> Report:
    if not (results := _events(logs / LOG, "result")):
        return Report(error=NO_RESULT)
    result = results[-1]
    models = result.get("modelUsage")
    used = models.values() if isinstance(models, dict) else []
    said = result.get("result") or result.get("errors") or result.get("subtype")
    return Report(
        _count(_at(model, key) for model in used for key in _CLAUDE_TOKENS),
        _total([result.get("total_cost_usd")]),
        str(said) if result.get("is_error") else "",
    )


def codex(logs: Path) -> Report:
    turns = _events(logs / LOG, "turn.completed", "turn.failed")
    if not turns:
        return Report(error=NO_RESULT)
    keys = ("input_tokens", "output_tokens")
    failed = turns[-1]["type"] == "turn.failed"
    return Report(
        _count(_at(turn, "usage", key) for turn in turns for key in keys),
        error=str(_at(turns[-1], "error", "message")) if failed else "",
    )


def gemini(logs: Path) -> Report:
    if not (results := _events(logs / LOG, "result")):
        return Report(error=NO_RESULT)
    result = results[-1]
    said = _at(result, "error", "message") or result.get("status")
    return Report(
        _count([_at(result, "stats", "total_tokens")]),
        error="" if result.get("status") == "success" else str(said),
    )


def aider(logs: Path) -> Report:
    sent = [e for e in _objects(_lines(logs / AIDER_EVENTS)) if e.get("event") == "message_send"]
    # It exits with 0 after an error, so what counts is whether an answer followed the last one.
    said = [NO_RESULT, *filter(_AIDER_OUTCOME.match, _lines(logs / LOG))][-1]
    return Report(
        _count(_at(each, "properties", "total_tokens") for each in sent),
        # It gives 0 for a model whose price it does not know.
        _total(_at(each, "properties", "total_cost") for each in sent[-1:]) or None,
        "" if said.startswith("Tokens: ") else said,
    )


def mini_swe_agent(logs: Path) -> Report:
    run = next(_objects(["".join(_lines(logs / TRAJECTORY))]), {})
    messages = run.get("messages") or [{}]
    status = _at(run, "info", "exit_status")
    cause = _at(messages[-1], "extra", "exception_str") or status or NO_RESULT
    return Report(
        _count(_at(each, "extra", "response", "usage", "total_tokens") for each in messages),
        _total([_at(run, "info", "model_stats", "instance_cost")]) or None,
        "" if status == "Submitted" else str(cause),
    )


def last_words(log: Path) -> str:
    """Return the log's last line that is neither empty nor a JSON event."""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - 65_536))
        lines = file.read().decode(errors="replace").splitlines()
    return next((line for line in reversed(lines) if line.strip() and line[:2] != '{"'), "")


def _lines(file: Path) -> Iterator[str]:
    with suppress(FileNotFoundError), file.open(encoding="utf-8", errors="replace") as lines:
        yield from lines


def _objects(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in lines:
        if line.startswith("{"):
            with suppress(ValueError, RecursionError):
                yield json.loads(line)


def _events(log: Path, *types: str) -> list[dict[str, Any]]:
    return [event for event in _objects(_lines(log)) if event.get("type") in types]


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _total(values: Iterable[Any]) -> float | None:
    numbers = [each for each in values if type(each) in (int, float) and 0 <= each < math.inf]
    return float(sum(numbers)) if numbers else None


def _count(values: Iterable[Any]) -> int | None:
    return None if (total := _total(values)) is None else int(total)
