"""JSON values, as the game compares and measures them."""

import json
import math
from typing import Any

from launchpad.cogolf.differences import differences

DEEPEST = 12


def same(one: Any, other: Any) -> bool:
    return not any(differences("", one, other, ""))


def is_json(value: Any, depth: int = 0) -> bool:
    if depth > DEEPEST:
        return False
    if isinstance(value, list | dict):
        items = value.values() if isinstance(value, dict) else value
        return all(is_json(item, depth + 1) for item in items)
    return not isinstance(value, float) or math.isfinite(value)


def compact_length(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))


def whole_numbers(value: Any) -> Any:
    """Turn floats such as 3.0 into integers, since the game treats the two as equal."""
    if isinstance(value, list):
        return [whole_numbers(item) for item in value]
    if isinstance(value, dict):
        return {key: whole_numbers(item) for key, item in value.items()}
    return int(value) if isinstance(value, float) and value.is_integer() else value
