"""A race's result, as JSON for a script and as a table for a person."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.conf import settings

from hotpod.race.folder import RACES
from hotpod.race.models import Attempt, Race, Result
from judging.models import HiddenRun, Verdict

EVIDENCE = "evidence.zip"
UNKNOWN = "-"

Row = dict[str, str | None]


def folder_of(race: Race) -> Path:
    """Return the folder with a race's logs and evidence."""
    return Path(settings.DATA_DIR, RACES, race.round.pod.slug)


def result_of(race: Race) -> dict[str, Any]:
    """Return the result, with the entries in the order in which their agents were given."""
    entries = [_entry(race, attempt) for attempt in race.attempts.order_by("position")]
    evidence = folder_of(race) / EVIDENCE
    return {
        "race": race.number,
        "title": race.round.title,
        "head": race.head,
        "state": state_of(race),
        "entries": entries,
        "evidence": str(evidence) if evidence.exists() else None,
    }


def state_of(race: Race) -> str:
    if not race.is_scored:
        return "unfinished"
    return "settled" if race.round.ended_at else "awaits the pick"


def has_won(attempt: Attempt) -> bool:
    winner = attempt.race.round.winner
    return bool(winner and winner.agent.name == attempt.entrant)


def _entry(race: Race, attempt: Attempt) -> dict[str, Any]:
    own = {"entry__round": race.round, "entry__agent__name": attempt.entrant}
    verdict = Verdict.objects.filter(**own).first()
    return {
        "agent": attempt.agent,
        "label": attempt.label,
        "result": attempt.result or None,
        "detail": attempt.detail or None,
        "tests": attempt.tests,
        "hidden": HiddenRun.objects.filter(**own, seat=None).values("passed", "total").first(),
        "cross_tests": attempt.cross_tests,
        "change": attempt.change,
        "seconds": attempt.seconds,
        "tokens": attempt.tokens,
        "cost_usd": attempt.cost_usd,
        "model_points": verdict and verdict.points,
        "won": has_won(attempt),
        "branch": attempt.branch or None,
        "logs": str(folder_of(race) / attempt.label),
    }


def describe(result: dict[str, Any]) -> list[str]:
    """Write the result for a terminal."""
    entries = result["entries"]
    lines = [f"Race {result['race']}: {result['title']} ({result['state']})", ""]
    lines += table(entry_rows(result))
    if matrix := cross_test_rows(result):
        lines += ["", "Cross-tests, which decide nothing. A test can itself be wrong."]
        lines += table(matrix)
    lines += ["", *failures(result), f"Logs: {Path(entries[0]['logs']).parent}"]
    lines += [f"Evidence: {result['evidence']}"] if result["evidence"] else []
    return lines + [f"To keep the winner: git merge {e['branch']}" for e in entries if e["won"]]


def entry_rows(result: dict[str, Any]) -> list[Row]:
    """Return a row for each entry. One that can still be picked does not name its agent."""
    entries = by_label(result)
    pickable = [each for each in entries if each["result"] in (None, Result.PASS)]
    blind = [] if result["state"] == "settled" else pickable
    # Where only some agents report a figure, it would show which agent is which.
    hidden = {key: None for key in ("tokens", "cost_usd") if any(e[key] is None for e in blind)}
    return [
        _row(each | hidden | {"agent": "(hidden)"} if each in blind else each) for each in entries
    ]


def cross_test_rows(result: dict[str, Any]) -> list[Row]:
    return [
        {"": entry["label"]} | {f"Tests of {a}": _count(tests[a]) for a in sorted(tests)}
        for entry in by_label(result)
        if (tests := entry["cross_tests"])
    ]


def failures(result: dict[str, Any]) -> list[str]:
    return [f"{each['label']}: {each['detail']}" for each in by_label(result) if each["detail"]]


def by_label(result: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the entries in an order that does not show their agents."""
    return sorted(result["entries"], key=lambda entry: entry["label"])


def _row(entry: dict[str, Any]) -> Row:
    change = entry["change"]
    return {
        "": entry["label"],
        "Agent": entry["agent"],
        "Result": "won" if entry["won"] else entry["result"],
        "Gate": _count(entry["tests"]),
        "Hidden": _count(entry["hidden"]),
        "Model": _formatted(entry["model_points"], "{} points"),
        "Files": change and str(change["files"]),
        "Lines": change and "+{added} -{removed}".format(**change),
        "Time": _formatted(entry["seconds"], "{:,.0f} s"),
        "Tokens": _formatted(entry["tokens"], "{:,}"),
        "Cost": _formatted(entry["cost_usd"], "${:.2f}"),
        "Branch": entry["branch"],
    }


def _count(count: dict[str, int] | None) -> str | None:
    return "{passed}/{total}".format(**count) if count else None


def _formatted(value: float | None, form: str) -> str | None:
    return None if value is None else form.format(value)


def cells_of(rows: Sequence[Row]) -> list[list[str]]:
    """Return the headings and then each row, without the columns in which nothing is known."""
    heads = [head for head in rows[0] if any(row[head] for row in rows)]
    return [heads, *([row[head] or UNKNOWN for head in heads] for row in rows)]


def table(rows: Sequence[Row]) -> list[str]:
    """Align rows under their keys."""
    cells = cells_of(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in cells]
