"""The list under `criteria:`. A blank line ends it, as the brief may hold lists of its own."""

import re
from collections import deque
from dataclasses import dataclass
from itertools import takewhile

from launchpad.errors import Invalid
from launchpad.podfile.fields import split_field
from launchpad.podfile.findings import Findings
from launchpad.podfile.lines import Line
from launchpad.podfile.pod import Criterion
from launchpad.rulebook.weights import is_near_miss, weight_of

ROUND_KEYS = ("prize", "weights", "criteria")

_BULLET = re.compile(r"\s*[-*+\u2022\u2013\u2014](?:\s|$)")
_NUMBER = re.compile(r"\s*[0-9]{1,3}[.)](?:\s|$)")
_OTHER_BLOCK = re.compile(r"#{1,6}\s|\||-{3,}\s*$")


@dataclass(frozen=True)
class _Item:
    first: Line
    text: str
    wrapped: list[Line]


def take_criteria(rest: deque[Line], findings: Findings) -> list[Criterion]:
    """Remove the list from the front of `rest`, and return its criteria."""
    skip_blanks(rest)
    marker = _NUMBER if rest and _NUMBER.match(rest[0].text) else _BULLET
    items = _take_run(rest, marker)
    # Some editors put a blank line after every item. A run of several items is then the brief's.
    if len(items) == 1:
        while _count_run(rest, marker) == 1:
            items += _take_run(rest, marker)
        if len(items) > 1:
            findings.note(
                items[1].first.number,
                f"Blank lines separate these {len(items)} bullets; all are read as criteria. "
                "If some belong to the brief, start the brief with a sentence.",
            )
    if items and _count_run(rest, marker):
        findings.note(
            rest[0].number,
            "This list follows a blank line, so it is read as the brief. "
            "If it holds criteria, remove the blank line.",
        )
    return [_criterion(item, findings) for item in items]


def skip_blanks(rest: deque[Line]) -> None:
    while rest and rest[0].is_blank:
        rest.popleft()


def _count_run(rest: deque[Line], marker: re.Pattern[str]) -> int:
    return len(_take_run(deque(takewhile(lambda line: not line.is_blank, rest)), marker))


def _take_run(rest: deque[Line], marker: re.Pattern[str]) -> list[_Item]:
    """Take items from `rest` up to a blank line, and drop the blank lines after them."""
    items: list[_Item] = []
    while rest and not _ends_list(line := rest[0]):
        bullet = marker.match(line.text)
        if bullet and (not items or line.indent < items[0].first.indent + 2):
            items.append(_Item(line, line.text[bullet.end() :], []))
        elif items:
            items[-1].wrapped.append(line)
        else:
            break
        rest.popleft()
    skip_blanks(rest)
    return items


def _ends_list(line: Line) -> bool:
    field = split_field(line)
    is_key = field is not None and field[0] in ROUND_KEYS and line.indent == 0
    return line.is_blank or line.is_literal or is_key or bool(_OTHER_BLOCK.match(line.text))


def _criterion(item: _Item, findings: Findings) -> Criterion:
    number = item.first.number
    text = " ".join(part.strip() for part in [item.text, *(ln.text for ln in item.wrapped)]).strip()
    if not text:
        findings.problem(number, "This criterion is empty.")
    doubtful = (line for line in item.wrapped if not line.indent or _BULLET.match(line.text))
    if line := next(doubtful, None):
        findings.note(
            line.number,
            f"This line is read as more of the criterion on line {number}. A new criterion "
            "starts with `- ` in line with the others, and the brief after a blank line.",
        )
    if is_near_miss(text):
        findings.note(
            number,
            "This criterion counts once, though it seems to give a weight. Write `counts double`, "
            "`counts triple`, `counts N times` or `counts xN`, with N from 2 to 10.",
        )
    try:
        return Criterion(text, weight_of(text))
    except Invalid as refusal:
        findings.problem(number, f"{refusal.message} {refusal.remedy}")
        return Criterion(text, 1)
