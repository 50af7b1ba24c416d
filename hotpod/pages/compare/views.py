"""The views of two entries. Each reads only what its tab shows, and has a template of its name."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any, TypeVar

from django.http import HttpRequest

from hotpod.pages.diffs import FILES_PER_PAGE, Change, add_lines, entry_diff, list_changes
from hotpod.pages.judge.files import is_named_as_raster, public_checkout
from hotpod.pages.paging import page_of
from hotpod.pages.read_first import lines_to_read_first
from hotpod.pages.runs import hidden_log
from hotpod.presenters.comparisons import Side
from hotpod.presenters.hidden import hidden_run_view
from launchpad.errors import Refusal
from launchpad.gate.transcript import Transcript
from launchpad.git.repo import Repo
from launchpad.rulebook.pick import criterion_name
from launchpad.text import visible
from ledger import store
from rounds.models import Entry

T = TypeVar("T")
K = TypeVar("K", str, tuple[str, int], tuple[int, str])
Context = dict[str, Any]


@dataclass(frozen=True)
class View:
    title: str
    read: Callable[[HttpRequest, list[Side], Context], Context]
    applies: Callable[[list[Side], Context], object] = lambda sides, extras: True


def _unless_withheld(read: Callable[..., T], *args: Any) -> T | None:
    """Return None in place of a refusal, since an admin's reason may name the entrant."""
    try:
        return read(*args)
    except Refusal as refusal:
        if refusal.code != "withheld":
            raise
        return None


def _each(sides: list[Side], read: Callable[[Side], T]) -> list[tuple[Side, T | None]]:
    return [(side, _unless_withheld(read, side)) for side in sides]


def _paired(
    found: list[tuple[Side, Mapping[K, T] | None]],
) -> list[tuple[K, list[tuple[Side, T | None]]]]:
    """Return each key that either side has, in order, with both sides' values."""
    keys = sorted({key for _, items in found for key in items or {}})
    return [(key, [(side, (items or {}).get(key)) for side, items in found]) for key in keys]


def _withheld(found: list[tuple[Side, Any]]) -> list[Side]:
    return [side for side, items in found if items is None]


def _changes(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    with ExitStack() as stack:
        repos = _each(sides, lambda side: stack.enter_context(public_checkout(side.entry)))
        found = [(side, _by_path(repo, side.entry) if repo else None) for side, repo in repos]
        page = page_of(request, _paired(found), FILES_PER_PAGE // 2, key="files")
        first = []
        for index, (side, repo) in enumerate(repos):
            if repo:
                add_lines(repo, [change for _, cells in page if (change := cells[index][1])])
            if extras.get("read_first") and not page.has_previous():
                first.append((side, lines_to_read_first(repo, side.entry) if repo else {}))
    has_first = any(lines.get("first") for _, lines in first)
    return {"files": page, "first": has_first and first, "withheld": _withheld(found)}


def _by_path(repo: Repo, entry: Entry) -> Mapping[tuple[str, int], Change]:
    """Return an entry's changes by path and a count, since two paths can print alike."""
    changes, seen = {}, Counter[str]()
    for change in list_changes(repo, entry.round.base, entry.commit):
        seen[change.path] += 1
        changes[change.path, seen[change.path]] = change
    return changes


def _between(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    left, right = sides
    return {"diff": _unless_withheld(entry_diff, request, right.entry, left.entry)}


def _transcript(side: Side) -> Transcript:
    digest = (side.rerun and side.rerun.transcript) or side.entry.transcript
    return Transcript.parse(store.get_public(digest, *side.entry.subjects), "The transcript")


def _statuses(transcript: Transcript) -> Mapping[tuple[int, str], str]:
    """Return each test's status by round and name. Of two with one name, a failure is kept."""
    tests = [(check.round, test) for check in transcript.checks for test in check.tests]
    tests.sort(key=lambda pair: pair[1].status != "passed")
    return {(round, test.name): test.status for round, test in tests}


def _tests(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    transcripts = _each(sides, _transcript)
    found = [(side, _statuses(each) if each else None) for side, each in transcripts]
    tests = [(key, [status for _, status in cells]) for key, cells in _paired(found)]
    tests.sort(key=lambda test: (len(set(test[1])) == 1, set(test[1]) == {"passed"}))
    return {
        "runs": [
            (side, transcript, [*(each or {}).values()].count("passed"), len(each or {}))
            for (side, transcript), (_, each) in zip(transcripts, found, strict=True)
        ],
        "tests": page_of(request, tests, size=25, key="tests"),
        "withheld": _withheld(found),
    }


def _hidden(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    def read(side: Side) -> Context:
        run = side.hidden_run
        return {"log": hidden_log(run), "run": hidden_run_view(run, set())} if run else {}

    found = _each(sides, read)
    return {"runs": found, "withheld": _withheld(found)}


def _cross_tests(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    counts = extras["cross_tests"]
    authors = sorted({author for tests in counts.values() for author in tests})
    keys = [side.key for side in sides]
    return {
        "authors": authors,
        "matrix": [
            (key, key in keys, [counts[key].get(author) for author in authors]) for key in counts
        ],
    }


def _screenshots(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    def addresses(side: Side) -> Mapping[str, str]:
        if not side.rerun:
            return {}
        store.require_shown(*side.rerun.subjects)  # An entry chooses its artifacts' names.
        return {path: side.artifact_url(path) for path in side.rerun.artifacts}

    found = _each(sides, addresses)
    shots = [(visible(path), is_named_as_raster(path), cells) for path, cells in _paired(found)]
    return {"shots": page_of(request, shots, size=6, key="shots"), "withheld": _withheld(found)}


def _feedback(request: HttpRequest, sides: list[Side], extras: Context) -> Context:
    names = [criterion_name(text) for text in sides[0].entry.round.brief.criteria]

    def by_judge(side: Side) -> Mapping[str, object]:
        return {
            said.judge: (said, list(zip(names, said.scores, strict=False)))
            for said in side.feedback
        }

    judges = _paired(_each(sides, by_judge))
    return {"judges": page_of(request, judges, size=9, key="judges")}


VIEWS = {
    "play": View(
        "Play",
        lambda *_: {},
        lambda sides, _: any(s.player and (s.player.frame_url or s.player.outputs) for s in sides),
    ),
    "changes": View("Changes", _changes),
    "between": View("One to the other", _between, lambda sides, _: len(sides) == 2),
    "tests": View("Tests", _tests),
    "hidden": View("Hidden checks", _hidden, lambda sides, _: any(s.hidden_run for s in sides)),
    "cross_tests": View("Cross-tests", _cross_tests, lambda _, extras: extras.get("cross_tests")),
    "screenshots": View(
        "Screenshots",
        _screenshots,
        lambda sides, _: any(side.rerun and side.rerun.artifacts for side in sides),
    ),
    "feedback": View("Judges", _feedback, lambda sides, _: any(side.feedback for side in sides)),
}
