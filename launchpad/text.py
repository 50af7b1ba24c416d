"""Other people's text, made safe to print and to store."""

import re
from collections.abc import Sequence

# Escapes would drive a terminal; PostgreSQL refuses NUL; UTF-8 has no lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
# These reorder the text around them, so that code reads otherwise than it runs.
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def visible(text: str) -> str:
    return _REORDERING.sub(lambda match: f"<U+{ord(match[0]):04X}>", printable(text))


def some_of(names: Sequence[str], most: int = 10) -> str:
    """List the first names, and count the rest."""
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
