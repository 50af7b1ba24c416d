"""`key: value` lines, as the front matter and the top of each round hold them."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from launchpad.podfile.findings import Findings, quoted, suggestion
from launchpad.podfile.lines import Line

_FIELD = re.compile(r"(\w[\w\s-]{0,40}):(.*)")
_QUOTES = {'"': '"', "'": "'", "\u201c": "\u201d", "\u2018": "\u2019"}

_Value = TypeVar("_Value")


def split_field(line: Line) -> tuple[str, str] | None:
    """Return the line's key in its usual spelling, and its value as written."""
    field = _FIELD.fullmatch(line.text.strip())
    if not field or line.is_literal:
        return None
    return "_".join(field[1].lower().replace("-", " ").split()), field[2].strip()


def unquoted(value: str) -> str:
    closing = _QUOTES.get(value[:1])
    # In `"Yes" or "No"` the quotes belong to the text.
    if closing and value.find(closing, 1) == len(value) - 1:
        return value[1:-1].strip()
    return value


class Fields:
    def __init__(
        self, known: Sequence[str], findings: Findings, repeatable: Sequence[str] = ()
    ) -> None:
        self._known = known
        self._findings = findings
        self._values: dict[str, str] = {}
        self._repeated: dict[str, list[tuple[int, str]]] = {key: [] for key in repeatable}
        self.lines: dict[str, int] = {}

    def add(self, line: int, key: str, value: str) -> None:
        if self._findings.is_full:
            return
        if key not in self._known:
            self._findings.problem(
                line, f"Unknown key {quoted(key)}. {suggestion(key, self._known)}"
            )
        elif key in self._repeated:
            self._repeated[key].append((line, value))
        elif key in self.lines:
            self._findings.problem(line, f"`{key}` is already given on line {self.lines[key]}.")
        else:
            self.lines[key], self._values[key] = line, value

    def read(
        self,
        key: str,
        parse: Callable[[str], _Value],
        default: _Value | None = None,
        *,
        free_text: bool = False,
    ) -> _Value | None:
        """Return the parsed value, or `default` if absent. A bad one gives None and a problem."""
        if key not in self._values:
            return default
        value = self._values[key]
        value = value if free_text else re.split(r"\s#", value)[0].strip()
        return self._parsed(self.lines[key], key, value, parse)

    def read_all(self, key: str, parse: Callable[[str], _Value], *, most: int) -> list[_Value]:
        """Return the good values of a repeatable key, which are free text."""
        given = self._repeated[key]
        if len(given) > most:
            self._findings.problem(given[most][0], f"`{key}` is given more than {most} times.")
        values = (self._parsed(line, key, value, parse) for line, value in given[:most])
        return [value for value in values if value is not None]

    def _parsed(
        self, line: int, key: str, value: str, parse: Callable[[str], _Value]
    ) -> _Value | None:
        if not (value := unquoted(value)):
            self._findings.problem(line, f"`{key}` has no value.")
            return None
        try:
            return parse(value)
        except ValueError as error:
            self._findings.problem(line, f"{quoted(f'{key}: {value}')} {error}")
            return None
