"""Turns the files of an agent's copy into a git tree, without trusting the copy's .git."""

import hashlib
import os
import re
import stat
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad.git.repo import Repo

# Dependencies, caches and the agents' own files, in the form of .gitignore. A new file that matches
# is never part of a change, even if the agent committed it.
NEVER_KEPT = [
    *["node_modules", ".venv/", "__pycache__/", "*.egg-info/", ".tox/", ".nox/", ".coverage"],
    *[".pytest_cache/", ".mypy_cache/", ".ruff_cache/", ".hypothesis/", ".DS_Store"],
    *[".aider*", "/.claude/settings.local.json"],
]
_SUBMODULE = b"160000"


@dataclass(frozen=True)
class _View(Repo):
    """The copy's files, as seen by our own repository with its own settings and index."""

    git_folder: Path
    index: Path

    def environment(self) -> dict[str, str]:
        return super().environment() | {
            "GIT_DIR": str(self.git_folder),
            "GIT_WORK_TREE": str(self.path),
            "GIT_INDEX_FILE": str(self.index),
        }

    def listed(self, *options: str) -> set[bytes]:
        return set(self.run("ls-files", "-z", *options).split(b"\0")[:-1])

    def update(self, options: list[str], lines: Iterable[bytes]) -> None:
        if text := b"".join(line + b"\0" for line in sorted(lines)):
            self.run("update-index", "-z", *options, stdin=text)


class Snapshots:
    """Remembers a fresh copy's files. Only those that differ later are read by git again.

    So a line-ending rule or a filter cannot make an untouched file look changed."""

    def __init__(self, source: Repo, head: str, folder: Path, installed: Iterable[str]) -> None:
        self._source, self._head, self._folder = source, head, folder
        self._lock = threading.Lock()
        self._ignored = ["/" + re.sub(r"([\\*?\[ ])", r"\\\1", path) for path in installed]
        entries = source.run("ls-tree", "-rz", head).split(b"\0")[:-1]
        self._tracked = {e.partition(b"\t")[2] for e in entries if not e.startswith(_SUBMODULE)}
        self._at_start: dict[bytes, bytes | None] = {}
        self._at_start |= self._fingerprints(self._tracked)
        (folder / ".git/info").mkdir()
        patterns = "".join(f"{pattern}\n" for pattern in [*NEVER_KEPT, *self._ignored])
        (folder / ".git/info/exclude").write_bytes(os.fsencode(patterns))

    def leave_out_unless_changed(self, path: str) -> None:
        with self._lock:
            self._at_start |= self._fingerprints({os.fsencode(path)})

    def take(self) -> str:
        with self._lock, TemporaryDirectory(prefix="hotpod-index-") as scratch:
            # An agent may have deleted its whole copy.
            folder = self._folder if self._is_folder(b"") else Path(scratch, "empty")
            folder.mkdir(exist_ok=True)
            view = _View(folder, self._source.path.absolute(), Path(scratch, "index"))
            view.run("read-tree", self._head)
            paths = self._tracked | self._new_files(view) | self._added_by_agent(view)
            now = self._fingerprints(paths)
            changed = {path for path in paths if now[path] != self._at_start.get(path)}
            view.run("read-tree", self._head)
            view.update(["--force-remove", "--stdin"], (p for p in changed if not now[p]))
            view.update(["--add", "--replace", "--stdin"], (p for p in changed if now[p]))
            return view.text("write-tree")

    def _new_files(self, view: _View) -> set[bytes]:
        options = ["--others", "--exclude-per-directory=.gitignore"]
        options += _excluding([*NEVER_KEPT, *self._ignored])
        # Git lists neither a nested repository's files nor those of a folder that took a file's
        # place, unless the index has a file in that folder.
        closed = {path + b"/" for path in self._tracked if self._is_folder(path)}
        opened: set[bytes] = set()
        while True:
            entries = (b"100644 %s\t%s.placeholder" % (self._head.encode(), f) for f in closed)
            view.update(["--index-info"], entries)
            opened |= closed
            found = view.listed(*options)
            if not (closed := {path for path in found if path.endswith(b"/")} - opened):
                return found

    def _added_by_agent(self, view: _View) -> set[bytes]:
        """Return the paths in the agent's own index, which has the ignored files that it added."""
        index = view.path / ".git/index"
        if not index.is_file():
            return set()
        theirs = _View(view.path, view.git_folder, index)
        listed = theirs.attempt("ls-files", "-z").stdout
        unwanted = theirs.attempt("ls-files", "-zci", *_excluding(NEVER_KEPT)).stdout
        paths = set(listed.split(b"\0")[:-1]) - set(unwanted.split(b"\0"))
        return {p for p in paths if {b"", b"..", b".git"}.isdisjoint(p.split(b"/"))}

    def _is_folder(self, path: bytes) -> bool:
        """Return whether the path is a folder of the copy, with no link on the way to it."""
        full = self._folder / os.fsdecode(path)
        return os.path.isdir(full) and os.path.realpath(full) == str(full)  # noqa: PTH112

    def _fingerprints(self, paths: set[bytes]) -> dict[bytes, bytes | None]:
        is_folder = cache(self._is_folder)
        return {
            p: self._fingerprint(p) if is_folder(p.rpartition(b"/")[0]) else None for p in paths
        }

    def _fingerprint(self, path: bytes) -> bytes | None:
        """Return what stands for a file's content and mode, or None if git could not store it."""
        file = self._folder / os.fsdecode(path)
        try:
            mode = file.lstat().st_mode
            if stat.S_ISLNK(mode):
                return b"link " + os.fsencode(file.readlink())
            if not stat.S_ISREG(mode):
                return None
            # A sandbox leaves an empty, read-only file wherever it guards a name such as .bashrc.
            if not (mode & stat.S_IWUSR or file.stat().st_size or path in self._tracked):
                return None
            with file.open("rb") as content:
                digest = hashlib.file_digest(content, "sha256").digest()
            return b"%o %s" % (mode & stat.S_IXUSR, digest)
        except PermissionError:
            return self._at_start.get(path)
        except OSError:
            return None


def _excluding(patterns: Iterable[str]) -> list[str]:
    return [f"--exclude={pattern}" for pattern in patterns]
