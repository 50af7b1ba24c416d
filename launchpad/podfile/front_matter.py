"""The pod's settings: flat `key: value` lines between two `---`. It is not YAML."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from launchpad.podfile import values
from launchpad.podfile.agents import parse_entrants, parse_judges
from launchpad.podfile.fields import Fields, split_field
from launchpad.podfile.findings import Findings, quoted
from launchpad.podfile.lines import Line, from_first_text
from launchpad.podfile.payouts import parse_payout
from launchpad.podfile.preview import PREVIEW_KEYS, PreviewTerms, read_preview
from launchpad.podfile.sections import heading_of
from launchpad.rulebook import terms
from launchpad.rulebook.terms import PickRule

_WINDOW_KEYS = ("brief_hours", "build_hours", "reveal_hours", "rank_hours", "pick_hours")
_KEYS = (
    "title",
    "payout",
    "pick",
    *_WINDOW_KEYS,
    "opens_at",
    "runner",
    "mode",
    "entrants",
    "judges",
    "reruns",
    *PREVIEW_KEYS,
)
# Editors with smart punctuation turn three hyphens into a dash.
_RULE = re.compile(r"-{3,}|[\u2013\u2014]-?")


@dataclass(frozen=True)
class Settings:
    """The front matter's values. One that could not be read is None."""

    title: str | None
    payout: tuple[int, ...] | None
    pick: PickRule | None
    windows: dict[str, timedelta | None]
    opens_at: datetime | None
    runner: str | None
    entrants: tuple[str, ...] | None
    judges: tuple[str, ...] | None
    site_reruns: bool
    preview: PreviewTerms
    orchestrated_on_line: int | None


def read_front_matter(
    lines: list[Line], now: datetime, findings: Findings
) -> tuple[Settings, list[Line]]:
    """Return the settings, and the lines that follow them."""
    lines = from_first_text(lines)
    fields = Fields(_KEYS, findings, repeatable=["example"])
    if _RULE.fullmatch(lines[0].text.strip()):
        body = _collect(lines, fields, findings)
        if "title" not in fields.lines:
            findings.problem(lines[0].number, "The front matter has no `title:` line.")
    else:
        body = lines
        findings.problem(
            lines[0].number,
            "The front matter is missing. Start the file with `---`, a `title:` line and `---`.",
        )
    return _settings(fields, now, findings), body


def _collect(lines: list[Line], fields: Fields, findings: Findings) -> list[Line]:
    body = []
    for index, line in enumerate(lines[1:], start=1):
        text = line.text.strip()
        if _RULE.fullmatch(text):
            return lines[index + 1 :]
        if heading_of(line):
            body = lines[index:]
            break
        if field := split_field(line):
            fields.add(line.number, *field)
        elif text and not text.startswith("#"):
            findings.problem(line.number, f"{quoted(text)} is not a `key: value` line.")
    findings.problem(lines[0].number, "The front matter is not closed by a second `---` line.")
    return body


def _settings(fields: Fields, now: datetime, findings: Findings) -> Settings:
    pick = fields.read("pick", values.parse_pick, PickRule.CREATOR_IN_JUDGING)
    opens_at = fields.read("opens_at", values.parse_time)
    if opens_at and opens_at < now:
        findings.note(fields.lines["opens_at"], "`opens_at` is in the past, so it delays no round.")
    usual_payout: tuple[int, ...] = terms.DEFAULT_PAYOUT
    is_orchestrated = fields.read("mode", values.parse_mode) == "orchestrated"
    entrants, judges = fields.read("entrants", parse_entrants), fields.read("judges", parse_judges)
    if judges == () and pick is PickRule.JUDGES:
        findings.problem(
            fields.lines["judges"], "With no judges, the judges cannot pick. Change the pick rule."
        )
    if both := sorted({*(entrants or ())} & {*(judges or ())}):
        findings.note(
            fields.lines["judges"],
            f"A judge has no seat in a round that it enters, and `entrants` has {', '.join(both)}.",
        )
    return Settings(
        title=fields.read("title", values.parse_title, free_text=True),
        payout=fields.read("payout", parse_payout, usual_payout),
        pick=pick,
        windows=_windows(fields, pick, findings),
        opens_at=opens_at,
        runner=fields.read("runner", values.parse_runner),
        entrants=entrants,
        judges=judges,
        site_reruns=bool(fields.read("reruns", values.parse_reruns)),
        preview=read_preview(fields),
        orchestrated_on_line=fields.lines["mode"] if is_orchestrated else None,
    )


def _windows(
    fields: Fields, pick: PickRule | None, findings: Findings
) -> dict[str, timedelta | None]:
    build = fields.read("build_hours", values.parse_hours, terms.DEFAULT_BUILD)
    usual_brief = min(terms.DEFAULT_BRIEF, build or terms.DEFAULT_BUILD)
    pick_window: timedelta | None = timedelta(0)
    if pick is PickRule.CREATOR_WINDOW:
        pick_window = fields.read("pick_hours", values.parse_hours, terms.DEFAULT_PICK)
    elif fields.read("pick_hours", values.parse_hours_or_zero) and pick:
        findings.note(
            fields.lines["pick_hours"],
            f"`pick_hours` is ignored: only `pick: {PickRule.CREATOR_WINDOW}` has that window.",
        )
    return {
        "brief": fields.read("brief_hours", values.parse_hours_or_zero, usual_brief),
        "build": build,
        "reveal": fields.read("reveal_hours", values.parse_hours, terms.DEFAULT_REVEAL),
        "rank": fields.read("rank_hours", values.parse_hours, terms.DEFAULT_RANK),
        "pick": pick_window,
    }
