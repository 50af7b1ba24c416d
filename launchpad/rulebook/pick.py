"""The kinds of pick, and what a creator's own order must satisfy (rules 4.17 to 4.20)."""

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from launchpad.errors import Invalid, Refusal
from launchpad.rulebook.case import Case, Status
from launchpad.rulebook.median import Ranking
from launchpad.rulebook.terms import PickRule

_NUMBERED = re.compile(r"\b(?:c|criterion )(\d{1,2})\b")
_NAME = re.compile(r"(?:\[[^\]]*\] ?)?([^:(.,;]*)")


class PickKind(StrEnum):
    CONFIRMED = "confirmed"
    OVERRIDDEN = "overridden"
    RANKED_ALONE = "ranked_alone"
    SILENCE = "silence"
    JUDGES = "judges"
    NO_ENTRY = "no_entry"

    @property
    def label(self) -> str:
        return {
            PickKind.CONFIRMED: "The creator confirmed the judges' ranking",
            PickKind.OVERRIDDEN: "The creator overrode the judges' ranking",
            PickKind.RANKED_ALONE: "No judge answered, and the creator ranked alone",
            PickKind.SILENCE: "The creator was silent at the deadline",
            PickKind.JUDGES: "The judges' ranking settled at once",
            PickKind.NO_ENTRY: "No entry was revealed",
        }[self]


class Pick(NamedTuple):
    kind: PickKind
    order: list[str] | None = None  # The creator's own. With None, the judges' ranking stands.


def automatic_pick(case: Case, rule: PickRule, *, past_deadline: bool) -> Pick | None:
    """Return the pick that the site makes by itself, or None while it is the creator's to make."""
    if not case.entries:
        return Pick(PickKind.NO_ENTRY)
    if case.ballots and rule == PickRule.JUDGES:
        return Pick(PickKind.JUDGES)
    return Pick(PickKind.SILENCE) if past_deadline else None


def creators_pick(case: Case, ranking: Ranking, named: Sequence[str] | None) -> Pick:
    """Return the pick of a creator who names these entries, best first, or confirms with None."""
    if named is not None:
        check_eligible(named, ranking.status)
    if case.ballots and named is None:
        return Pick(PickKind.CONFIRMED)
    if case.ballots and named is not None:
        # Entries that the creator does not name keep the judges' order, behind the others.
        rest = [entry for entry in ranking.order if entry not in named]
        return Pick(PickKind.OVERRIDDEN, [*named, *rest])
    if named is None and any(status.is_eligible for status in ranking.status.values()):
        raise Refusal(
            "nothing_to_confirm",
            "No judge ranked this round, so the creator has to give an order.",
            remedy="Rank it with `launchpad pick order`, or use `launchpad pick hand-back`.",
            rule="4.20",
        )
    return Pick(PickKind.RANKED_ALONE, None if named is None else list(named))


def check_eligible(order: Sequence[str], status: Mapping[str, Status]) -> None:
    eligible = [entry for entry in status if status[entry].is_eligible]
    remedy = f"Order one or more of these, each once: {', '.join(eligible) or 'none is eligible'}."
    fault = None
    if eligible and not order:
        fault = "The order is empty."
    elif len(set(order)) != len(order):
        fault = "The order names an entry twice."
    elif outsiders := [entry for entry in order if entry not in eligible]:
        fault = f"{outsiders[0]} is not eligible ({status.get(outsiders[0], 'no such entry')})."
    if fault:
        raise Invalid("invalid_order", fault, remedy=remedy, rule="4.18")


def criterion_name(criterion: str) -> str:
    """Return a criterion's first words: "Code quality" for "[A] Code quality: small modules"."""
    opening = _NAME.match(" ".join(criterion.split()))
    return opening[1].strip() if opening else ""


def cites_a_criterion(reason: str, criteria: Sequence[str]) -> bool:
    text = " ".join(reason.lower().split())
    names = filter(None, (criterion_name(criterion).lower() for criterion in criteria))
    return any(1 <= int(number) <= len(criteria) for number in _NUMBERED.findall(text)) or any(
        re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in names
    )


def _says_more(reason: str, criteria: Sequence[str]) -> bool:
    words = re.findall(r"\w+", _NUMBERED.sub("", reason.lower()))
    names = (re.findall(r"\w+", criterion_name(each).lower()) for each in criteria)
    return words not in ([], *names)


def check_reasons(pick: Pick, reasons: Mapping[str, str], criteria: Sequence[str]) -> None:
    """Refuse an override unless each reason cites a criterion. Other picks need no citation."""
    if pick.kind == PickKind.OVERRIDDEN:
        check_citations(reasons, criteria)


def check_citations(reasons: Mapping[str, str], criteria: Sequence[str]) -> None:
    for entry, reason in reasons.items():
        if not (cites_a_criterion(reason, criteria) and _says_more(reason, criteria)):
            choices = [f"C{n} ({criterion_name(text)})" for n, text in enumerate(criteria, start=1)]
            raise Invalid(
                "reason_names_no_criterion",
                f"The reason for {entry} must name a criterion, and say how the entry does on it.",
                remedy=f"Name one by number or by name: {', '.join(choices)}.",
                rule="4.18",
            )
