"""What a commit changed, a page of files at a time, for templates/parts/diff.html.

It names no commit and no author, so a judge may see it. Every step is bounded: a huge or binary
file gets a note in place of its lines.
"""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from django.core.paginator import Page
from django.http import HttpRequest

from hotpod.pages.highlighting import highlight
from hotpod.pages.paging import page_of
from launchpad.git.repo import Repo
from launchpad.limits import KIB
from launchpad.text import visible
from ledger import store
from ledger.cache import cached_bytes
from rounds.checkouts import checkout_entry
from rounds.models import Entry

FILES_PER_PAGE = 10
FILE_BYTES = 512 * KIB
QUICK_BYTES = 16 * KIB  # Git can take seconds over a larger file, so its patch is kept.
FILE_LINES = 600
COLOURED_LINES = 1_500

_NO_BLOB = "0" * 40
_SUBMODULE = "160000"
_MODES = {"100755": "executable", "120000": "link", _SUBMODULE: "submodule"}
_STATUSES = {"A": "added", "D": "deleted", "R": "renamed"}
_SIGNS = {"+": "added", "-": "removed", " ": "same"}
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


@dataclass
class Line:
    kind: str  # added, removed, same or hunk
    old: int | None
    new: int | None
    text: str  # Safe HTML once highlighted.


@dataclass
class Change:
    status: str
    path: str
    old_path: str
    modes: tuple[str, str]
    blobs: tuple[str, str]
    added: int = 0
    removed: int = 0
    lines: list[Line] = field(default_factory=list)
    note: str = ""

    @property
    def mode_note(self) -> str:
        old, new = (_MODES.get(mode, "") for mode in self.modes)
        return new or (f"no longer {old}" if old and self.status != "deleted" else "")


def entry_diff(request: HttpRequest, entry: Entry, since: Entry | None = None) -> Page[Any]:
    """Return a page of the changes from the base, or from another entry, unless one is withheld."""
    store.require_shown(*entry.subjects, *entry.round.base_subjects)
    with checkout_entry(entry, *filter(None, [since])) as repo:
        return diff_page(request, repo, since.commit if since else entry.round.base, entry.commit)


def diff_page(request: HttpRequest, repo: Repo, base: str, commit: str) -> Page[Any]:
    """Return the `Change`s of page `?files=N`, or else of the page that has `?file=PATH`."""
    changes, wanted = list_changes(repo, base, commit), request.GET.get("file")
    index = next((index for index, change in enumerate(changes) if change.path == wanted), 0)
    page = page_of(request, changes, FILES_PER_PAGE, key="files", with_row=index)
    add_lines(repo, list(page))
    return page


def add_lines(repo: Repo, changes: list[Change]) -> None:
    """Give each change its lines, or a note. `repo` must be a scratch repository."""
    empty = repo.run("hash-object", "-w", "--stdin").decode().strip()
    shown = 0
    for change in changes:
        _read_lines(repo, change, empty)
        shown += len(change.lines)
        _to_html(change, coloured=shown <= COLOURED_LINES)


def list_changes(repo: Repo, base: str, commit: str) -> list[Change]:
    changes = _listed(repo.run("diff-tree", "-r", "-z", "-M100%", base, commit))
    if {"added", "deleted"} <= {change.status for change in changes}:
        # Finding files that were both moved and edited reads them all. -l bounds the pairs tried.
        search = partial(repo.run, "diff-tree", "-r", "-z", "-M", "-l50", base, commit)
        return _listed(cached_bytes(f"changes-{base}-{commit}", search))
    return changes


def _listed(listing: bytes) -> list[Change]:
    fields = iter(listing.decode(errors="replace").split("\0")[:-1])
    changes = []
    for header in fields:
        old_mode, new_mode, old_blob, new_blob, letter = header[1:].split()
        old_path = visible(next(fields))
        path = visible(next(fields)) if letter[0] == "R" else old_path
        status = _STATUSES.get(letter[0], "changed")
        changes.append(Change(status, path, old_path, (old_mode, new_mode), (old_blob, new_blob)))
    return changes


def _read_lines(repo: Repo, change: Change, empty: str) -> None:
    if _SUBMODULE in change.modes:
        change.note = "A submodule, which the site does not follow."
        return
    blobs = [empty if blob == _NO_BLOB else blob for blob in change.blobs]
    sizes = repo.run("cat-file", "--batch-check=%(objectsize)", stdin="\n".join(blobs).encode())
    size = max(map(int, sizes.split()))
    if blobs[0] == blobs[1]:
        change.note = "Its content is the same." if size else "An empty file."
    elif size > FILE_BYTES:
        change.note = f"Too large to show, at {size:,} bytes. The entry's bundle has it."
    elif hunks := _hunks(repo, blobs, size):
        _keep_first(change, hunks)
    else:
        change.note = f"A binary file of {size:,} bytes. The entry's bundle has it."


def _hunks(repo: Repo, blobs: list[str], size: int) -> bytes:
    """Return a patch from the line feed before its first hunk. A binary file has none."""
    diff = partial(repo.run, "diff", "--no-ext-diff", "--no-textconv", *blobs)
    patch = cached_bytes("-".join(["patch", *blobs]), diff) if size > QUICK_BYTES else diff()
    return b"".join(patch.partition(b"\n@@ ")[1:])


def _parse(hunks: bytes) -> list[Line]:
    lines: list[Line] = []
    old = new = 0
    # Two more, for git's notes that a file has no line feed at its end.
    for line in hunks.split(b"\n", FILE_LINES + 3)[1:-1]:
        text = line.decode(errors="replace")
        if hunk := _HUNK.match(text):
            old, new = int(hunk[1]), int(hunk[2])
            lines.append(Line("hunk", None, None, visible(text)))
        elif lines and (kind := _SIGNS.get(text[:1])):
            in_old, in_new = kind != "added", kind != "removed"
            lines.append(Line(kind, old if in_old else None, new if in_new else None, text[1:]))
            old, new = old + in_old, new + in_new
    return lines


def _keep_first(change: Change, hunks: bytes) -> None:
    change.added, change.removed = hunks.count(b"\n+"), hunks.count(b"\n-")
    change.lines = _parse(hunks)[:FILE_LINES]
    total = change.added + change.removed + hunks.count(b"\n ") + hunks.count(b"\n@@ ")
    if (over := total - FILE_LINES) > 0:
        change.note = f"{over:,} more lines are not shown. The entry's bundle has them."


def _to_html(change: Change, *, coloured: bool) -> None:
    code = [line for line in change.lines if line.kind != "hunk"]
    html = highlight(change.path if coloured else "", [line.text for line in code])
    for line, text in zip(code, html, strict=True):
        line.text = text
