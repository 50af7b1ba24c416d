"""Scratch commits: one commit's tree, with other files laid over it."""

import os
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from launchpad.git.repo import Repo

IDENTITY = "launchpad <launchpad@localhost>"


class Blob(NamedTuple):
    content: bytes
    executable: bool = False


def commit_over(repo: Repo, commit: str, files: Mapping[str, Blob | None], *, parent: str) -> str:
    """Return the new commit. A path given None is removed, and whatever is in a file's way goes."""
    tree = _tree_with(repo, repo.tree_id(commit), files)
    return commit_of(repo, tree, parent=parent, message="Scratch")


def commit_of(
    repo: Repo, tree: str, *, message: str, parent: str = "", dated_as: str = "", by: str = ""
) -> str:
    """Commit a tree. `by` is an identity with its date, as `git var` prints one.

    By default the commit keeps its parent's date, by which a suite's packages are chosen."""
    dates = ["show", "--no-patch", "--no-show-signature", "--format=%cd", "--date=raw"]
    by = by or f"{IDENTITY} {repo.text(*dates, dated_as or parent)}"
    lines = [f"tree {tree}", *([f"parent {repo.resolve(parent)}"] if parent else [])]
    content = "\n".join([*lines, f"author {by}", f"committer {by}", "", message, ""]).encode()
    return repo.run("hash-object", "-w", "-t", "commit", "--stdin", stdin=content).decode().strip()


def with_folder_of(repo: Repo, tree: str, other: str, folder: str) -> str:
    """Return `tree` with one top-level folder taken from `other`."""
    rest = repo.run("ls-tree", "-z", _tree_with(repo, tree, {folder: None}))
    taken = repo.run("ls-tree", "-z", other, "--", folder)
    return repo.run("mktree", "-z", stdin=rest + taken).decode().strip()


def _tree_with(repo: Repo, tree: str | None, files: Mapping[str, Blob | None]) -> str:
    """Write a tree with the files changed, and return its id. It reads only their folders."""
    listing = repo.run("ls-tree", "-z", tree).split(b"\0")[:-1] if tree else []
    members = {name: facts for facts, _, name in (line.partition(b"\t") for line in listing)}
    folders: dict[bytes, dict[str, Blob | None]] = defaultdict(dict)
    for path, blob in files.items():
        first, _, rest = path.partition("/")
        name = os.fsencode(first)
        if rest:
            folders[name][rest] = blob
        elif blob is None:
            members.pop(name, None)
        else:
            written = repo.run("hash-object", "-w", "--stdin", stdin=blob.content).strip()
            members[name] = (b"100755" if blob.executable else b"100644") + b" blob " + written
    for name, inside in folders.items():
        _, kind, old = members.get(name, b"- - -").decode().split()
        new = _tree_with(repo, old if kind == "tree" else None, inside)
        members[name] = b"040000 tree " + new.encode()
    lines = b"".join(facts + b"\t" + name + b"\0" for name, facts in members.items())
    return repo.run("mktree", "-z", stdin=lines).decode().strip()
