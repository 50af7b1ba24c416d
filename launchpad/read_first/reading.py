"""Reads from git as much of an entry's diff as `findings_in` needs, within bounds."""

import os
from pathlib import PurePosixPath

from launchpad.gate.checks import read_checks
from launchpad.gate.protection import is_from_base
from launchpad.git.repo import Repo
from launchpad.limits import MIB
from launchpad.read_first.finding import UNREAD, Finding, findings_in
from launchpad.read_first.languages import language_of

MOST_BYTES = 2 * MIB
MOST_FILES = 500


def read_first(repo: Repo, *, round: int, base: str, commit: str) -> list[Finding]:
    """Return an entry's findings. Files that the check takes from the base are skipped."""
    from_base = read_checks(repo, base, round)[-1].from_base
    sizes = _changed_sizes(repo, base, commit)
    # To git, a path also names the folder that has taken its place, however large that is.
    folders = {str(folder) for path in sizes for folder in PurePosixPath(path).parents}
    paths = [path for path in sizes if language_of(path) and not is_from_base(path, from_base)]
    read: list[str] = []
    unread, room = [], MOST_BYTES
    for path in sorted(paths, key=sizes.__getitem__):
        if sizes[path] <= room and len(read) < MOST_FILES and path not in folders:
            read.append(path)
            room -= sizes[path]
        else:
            unread.append(Finding(os.fsencode(path).decode(errors="replace"), UNREAD))
    if not read:
        return unread
    # With --text, a NUL in a comment does not hide its file.
    options = ["-p", "-M", "-l50", "--text", f"-U{MOST_BYTES}"]
    diff = repo.run("-c", "core.quotePath=false", "diff-tree", *options, base, commit, "--", *read)
    return [*findings_in(diff.decode(errors="replace")), *unread]


def _changed_sizes(repo: Repo, base: str, commit: str) -> dict[str, int]:
    """Map each changed path to its size in the base and the entry together."""
    fields = repo.run("diff-tree", "-r", "-z", "--no-renames", base, commit).split(b"\0")[:-1]
    blobs = b"".join(blob + b"\n" for header in fields[::2] for blob in header.split()[2:4])
    answers = repo.run("cat-file", "--batch-check=%(objectsize)", stdin=blobs).splitlines()
    sizes = [int(answer) if answer.isdigit() else 0 for answer in answers]
    return {os.fsdecode(path): sum(sizes[2 * n : 2 * n + 2]) for n, path in enumerate(fields[1::2])}
