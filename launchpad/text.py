"""Other people's text, made safe to print and to store."""

import re
from collections.abc import Sequence

# Escapes would drive a terminal; PostgreSQL refuses NUL; UTF-8 has no lone surrogates.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNSAFE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def some_of(names: Sequence[str], most: int = 10) -> str:
    """List the first names, and count the rest."""
    more = f", and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
