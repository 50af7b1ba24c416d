"""Picks, from an entry's diff, the lines that could change how it is tested."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from launchpad.read_first.embedded import Embedded
from launchpad.read_first.languages import Language, is_own_test, language_of
from launchpad.text import printable

ADVICE = (
    "These lines of an entry change tests that live in the source, or reach into the test "
    "framework or the gate. That can be honest work, or a way to pass without doing the work."
)
UNREAD = "was not searched, as the entry's changes are too large"
MOST_LINES = 100_000
FINDINGS_SHOWN = 30
LINES_SHOWN = 30
LINE_CHARACTERS = 300

# A line of a file's content starts with +, - or a space, so no content can pass for a header.
_FILE_START = re.compile(r"^diff --git ", re.MULTILINE)
_PATH = re.compile(r'^(?:---|\+\+\+) "?[ab]/(.*?)"?\t?$', re.MULTILINE)


class Line(NamedTuple):
    sign: str  # +, - or a space.
    number: int  # In the entry's file, but in the base's for a removed line.
    text: str


@dataclass(frozen=True)
class Finding:
    path: str
    why: str
    lines: list[Line] = field(default_factory=list)

    @property
    def shown(self) -> list[Line]:
        return self.lines[:LINES_SHOWN]

    @property
    def unshown(self) -> int:
        return len(self.lines) - len(self.shown)


def findings_in(diff: str) -> list[Finding]:
    """Return the findings in a git diff that has each whole file as context.

    A test can start far above a change.
    Findings with fewer lines come first, so that a long one cannot bury them."""
    found, unread, room = [], [], MOST_LINES
    for file in sorted(_FILE_START.split(diff), key=len):
        head, _, hunk = file.partition("\n@@")
        path = "".join(_PATH.findall(head)[-1:])
        if not (language := language_of(path)):
            continue
        if (size := hunk.count("\n")) > room:
            unread.append(Finding(path, UNREAD))
        else:
            room -= size
            found += _findings_in_file(path, language, list(_lines_of(hunk)))
    return [*sorted(found, key=lambda finding: (len(finding.lines), finding.path)), *unread]


def _lines_of(hunk: str) -> Iterator[Line]:
    old = new = 0
    for line in hunk.split("\n")[1:]:
        if (sign := line[:1]) in ("+", "-", " "):
            old, new = old + (sign != "+"), new + (sign != "-")
            yield Line(sign, old if sign == "-" else new, line[1:].removesuffix("\r"))


def _findings_in_file(path: str, language: Language, lines: list[Line]) -> list[Finding]:
    reasons = dict(_changes_to_tests(language, lines))
    if not is_own_test(path):
        added = [n for n, line in enumerate(lines) if line.sign == "+" and n not in reasons]
        texts = ["" if line.sign == "-" else line.text for line in lines]
        reasons |= language.reaches(texts, added)
    findings = {why: Finding(path, why) for why in reasons.values()}
    for place, why in sorted(reasons.items()):
        findings[why].lines.append(lines[place])
    return list(findings.values())


def _changes_to_tests(language: Language, lines: list[Line]) -> Iterator[tuple[int, str]]:
    """Yield the place in `lines` of each change to a test of the base's, and the reason."""
    in_old_tests: set[int] = set()
    for test in _tests_without("+", language, lines):
        in_old_tests.update(test.lines)
        yield from ((n, test.why) for n in test.lines if lines[n].sign == "-")
    # Lines that are added straight after removed ones take their place.
    same = [n for n, line in enumerate(lines) if line.sign == " "]
    replacing = {bisect_left(same, n) for n in in_old_tests if lines[n].sign == "-"}
    for test in _tests_without("-", language, lines):
        added = [n for n in test.lines if lines[n].sign == "+"]
        is_new = in_old_tests.isdisjoint(test.lines) and replacing.isdisjoint(
            bisect_left(same, n) for n in added
        )
        if not (is_new and test.is_ordinary_when_new):
            yield from ((n, test.why) for n in added)


def _tests_without(sign: str, language: Language, lines: list[Line]) -> Iterator[Embedded]:
    """Yield the tests of one side of the diff, with their lines as places in the whole of it."""
    places = [n for n, line in enumerate(lines) if line.sign != sign]
    for test in language.embedded([lines[n].text for n in places]):
        yield test._replace(lines=[places[n] for n in test.lines])


def as_text(findings: Sequence[Finding]) -> str:
    out = []
    for finding in findings[:FINDINGS_SHOWN]:
        out.append(f"{finding.path} {finding.why}.")
        for sign, number, text in finding.shown:
            cut = " [cut]" if len(text := text.strip()) > LINE_CHARACTERS else ""
            out.append(f"{number:>6} {sign} {text[:LINE_CHARACTERS]}{cut}")
        out += [f"       and {finding.unshown:,} more lines"] if finding.unshown else []
    if (more := len(findings) - FINDINGS_SHOWN) > 0:
        out.append(f"There are {more:,} more findings, which are not listed.")
    return printable("".join(f"{line}\n" for line in out))
