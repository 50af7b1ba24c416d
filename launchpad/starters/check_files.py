"""Writes an adopted suite's check.json, so that a person can read it, and its passing.json."""

import json
from typing import Any

from launchpad import limits
from launchpad.gate.checks import Check, check_path, passing_path
from launchpad.gate.suite.spec import Suite
from launchpad.starters.required import Required

WIDTH = 100


def check_files(
    round: int, suite: Suite, required: Required, model: Check | None
) -> dict[str, str]:
    """Return a round's check files by path. The name and time limit come from `model`."""
    own_name = model and model.round == round and model.name != f"round-{round}"
    seconds = model.timeout_seconds if model else limits.CHECK_SECONDS
    keys = {
        "name": model.name if model and own_name else None,
        "timeoutSeconds": seconds if seconds < limits.CHECK_SECONDS else None,
        "steps": [step.model_dump(exclude_none=True) for step in suite.steps],
        "tests": sorted(required.asked),
        "leftOut": dict(sorted(required.left_out.items())),
        "environment": suite.environment.model_dump(
            mode="json", by_alias=True, exclude_defaults=True
        ),
        "fromBase": list(suite.from_base),
        "unguarded": list(suite.unguarded),
    }
    lines = [f"  {_json(key)}: {_laid_out(key, value)}" for key, value in keys.items() if value]
    passing = json.dumps({"tests": sorted(required.passing)}, indent=0, ensure_ascii=False)
    return {
        check_path(round): "{\n" + ",\n".join(lines) + "\n}\n",
        passing_path(round): f"{passing}\n",
    }


def _laid_out(key: str, value: Any) -> str:
    """Format the check as JSON with one item to a line, or as many short patterns as fit."""
    if not isinstance(value, list | dict):
        return _json(value)
    if isinstance(value, dict):
        items, ends = [f"{_json(name)}: {_json(each)}" for name, each in value.items()], "{}"
    else:
        items, ends = list(map(_json, value)), "[]"
    lines = items[:1]
    for item in items[1:]:
        if key == "fromBase" and len(f"    {lines[-1]}, {item},") <= WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(item)
    return f"{ends[0]}\n    " + ",\n    ".join(lines) + f"\n  {ends[1]}"


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
