"""Makes a player's text safe to show. Sanitising it a second time changes nothing."""

import json
import math
import unicodedata
from typing import Any

from launchpad.cogolf.caps import CAPS, cut

REPLACEMENT = "\N{REPLACEMENT CHARACTER}"
JOINER = "\N{ZERO WIDTH JOINER}"
FLAG = "\N{WAVING BLACK FLAG}"
# Well inside what a reader takes, wherever in a replay the value stands.
DEEPEST_KEPT = 32


def clean(text: str) -> str:
    """Drop control characters. Unassigned ones stay, so every Python gives the same result."""
    kept: list[str] = []
    for character in text:
        category = unicodedata.category(character)
        if category == "Cs":
            kept.append(REPLACEMENT)
        elif (
            category not in ("Cc", "Cf", "Co")
            or character in "\n\t"
            or (kept and _continues_emoji(kept[-1], character))
        ):
            kept.append(character)
    return "".join(kept)


def capped(field: str, text: str) -> str:
    return cut(clean(text), CAPS[field])


def one_line(field: str, text: str) -> str:
    return cut(clean(text).replace("\n", " ").strip(), CAPS[field])


def clean_json(value: Any, depth: int = DEEPEST_KEPT) -> Any:
    """Sanitise a value. NaN and infinity become text, and too deep a value becomes an ellipsis."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, list | dict) and not depth:
        return "\N{HORIZONTAL ELLIPSIS}"
    if isinstance(value, list):
        return [clean_json(item, depth - 1) for item in value]
    if isinstance(value, dict):
        return {clean(key): clean_json(item, depth - 1) for key, item in value.items()}
    return value


def _continues_emoji(before: str, character: str) -> bool:
    if character == JOINER:
        pictured = "\u2190" <= before <= "\u2bff" or "\U0001f000" <= before <= "\U0001faff"
        return pictured or before == "\N{VARIATION SELECTOR-16}"
    return _is_tag(character) and (before == FLAG or _is_tag(before))


def _is_tag(character: str) -> bool:
    """Return whether this is one of the tag characters that spell a flag's region."""
    return "\U000e0020" <= character <= "\U000e007f"
