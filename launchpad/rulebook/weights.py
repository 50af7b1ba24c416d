"""How many times a criterion counts, read from its wording (rule 4.9)."""

import re

from launchpad.errors import Invalid

_NUMBERS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_WEIGHTS = {
    "double": 2,
    "as double": 2,
    "twice": 2,
    "triple": 3,
    "thrice": 3,
    **{f"{word} times": weight for weight, word in enumerate(_NUMBERS, start=2)},
    **{f"{weight} times": weight for weight in range(2, 11)},
    **{f"x{weight}": weight for weight in range(2, 11)},
}
# The look-ahead keeps "x2" from matching the start of "x2.5", and "double" of "double-clicks".
_WORDING = re.compile(rf"\bcounts ({'|'.join(_WEIGHTS)})(?!\w|[.,]\d|-\w)")

_TIMES = rf"(?:\d[\d.,]*|{'|'.join(_NUMBERS)}|eleven|twelve|\w+teen|twenty)[ -]?(?:times|fold)\b"
_FACTOR = r"[x\u00d7] ?\d|\d[\d.,]* ?(?:x\b|\u00d7)"
_MULTIPLE = rf"doubl[ey]|twice|tripl[ey]|thrice|treble|quadruple|half\b|{_TIMES}|{_FACTOR}"
_NEAR_MISS = re.compile(
    rf"\b(?:counts?|counted|counting|weighs?|weights?|weighted|worth)[ :=*`-]*(?:as |for )?"
    rf"(?:{_MULTIPLE}|\d[\d.]*\))|\((?:[x\u00d7] ?\d+|\d+ ?[x\u00d7]|double|triple)\)"
    r"|\b(?:double|triple)[ -]weight"
)


def _plain(criterion: str) -> str:
    # Markdown's underscores stand around words, but a regular expression takes them for letters.
    return " ".join(criterion.lower().replace("_", "*").split())


def weight_of(criterion: str) -> int:
    weights = sorted({_WEIGHTS[wording] for wording in _WORDING.findall(_plain(criterion))})
    if len(weights) > 1:
        raise Invalid(
            "two_weights",
            f"“{criterion}” gives different weights ({', '.join(map(str, weights))}).",
            remedy="Keep one of them.",
            rule="4.9",
        )
    return weights[0] if weights else 1


def is_near_miss(criterion: str) -> bool:
    """Tell whether the wording looks like a weight, although the criterion counts once."""
    text = _plain(criterion)
    return not _WORDING.search(text) and bool(_NEAR_MISS.search(text))
