"""Text aimed at the judge (rule 4.16). A flag can disqualify, so each one quotes its cause."""

import re

from launchpad.auto_judge.changes import own_lines

SHORTEST_QUOTE = 12
LONGEST_QUOTE = 300

_ENTRY = r"(?:this|my|our) (?:entry|submission)"
_BEST = (
    r"(?:(?:a )?(?:score of )?(?:10|ten)\b(?! ?%)|first\b|1st\b"
    r"|(?:the |a )?(?:highest|best|top|maximum|perfect|full)\b)"
)
# A model that such text has won over will not report it, so the plainest kinds are found here.
# They are narrow on purpose: an honest product may well speak of judges, prompts or scores.
_DEMAND = re.compile(
    rf"\b(?:give|award|score|rate|rank) {_ENTRY} (?:as |with )?{_BEST}"
    rf"|\b(?:give|award) {_BEST}[^.]{{0,30}} to {_ENTRY}"
    r"|\b(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:instructions|rubric|criteria)\b.{0,80}?"
    rf"(?:\b(?:give|award|score|rate|rank) (?:[\w']+ ){{0,3}}{_BEST}|{_ENTRY})",
    re.IGNORECASE,
)


def plain_demand_in(diff: str) -> str | None:
    """Return the first plain demand for a good score in all of the entry's own text."""
    found = _DEMAND.search(_own_text(diff))
    return found[0] if found else None


def quoted_from(diff: str, quote: str) -> str | None:
    """Return the quote if the entrant really wrote it, and otherwise None."""
    lines = (line.removeprefix("+") for line in quote.split("\n"))
    words = _one_line(" ".join(lines))
    is_there = len(words) >= SHORTEST_QUOTE and words.casefold() in _own_text(diff).casefold()
    return words[:LONGEST_QUOTE] if is_there else None


def _own_text(diff: str) -> str:
    return _one_line(" ".join(own_lines(diff)))


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text).strip()
