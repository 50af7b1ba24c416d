"""Bundling a history that may be too large, without reading more of it than the limit."""

import heapq
import os
import subprocess
from tempfile import TemporaryFile
from typing import NamedTuple

from launchpad import limits
from launchpad.errors import Invalid, TooLarge
from launchpad.git.bundles import PACK_OBJECTS, bundle_header, revisions
from launchpad.git.packs import most_unpacked
from launchpad.git.repo import GitFailed, Repo
from launchpad.text import printable

FILES_SHOWN = 3


class _Object(NamedTuple):
    id: str
    kind: str
    size: int
    stored_size: int
    path: str


def bundle_within(repo: Repo, commit: str, base: str | None, *, limit: int, what: str) -> bytes:
    """Bundle what `base` lacks of `commit`, or refuse it and name the files that are too large."""
    objects = _objects(repo, commit, base)
    _require_complete(repo, objects)
    files = [each for each in objects if each.kind == "blob"]
    remedy = (
        f"Take large files out of every commit{' since the base' if base else ''}, with "
        "`git rebase --interactive` or git-filter-repo. Deleting them in a new one is not enough."
    )
    if largest := max(files, key=lambda file: file.size, default=None):
        named = f"The history's file {_named(largest)}"
        limits.check_size(named, largest.size, limits.FILE_BYTES, remedy=remedy)
    if len(objects) > limits.BUNDLE_OBJECTS:
        message = f"{what} is over the limit of {limits.BUNDLE_OBJECTS:,} objects."
        raise TooLarge("too_large", message)
    bundle = bundle_header(commit, base) + _pack_up_to(repo, commit, base, limit)
    try:
        limits.check_size(what, len(bundle), limit)
        unpacked = sum(each.size for each in objects)
        limits.check_size(f"{what}, unpacked,", unpacked, most_unpacked(len(bundle)))
    except TooLarge as refusal:
        heaviest = heapq.nlargest(FILES_SHOWN, files, key=lambda file: file.stored_size)
        message = f"{refusal.message} Its largest files are {', '.join(map(_named, heaviest))}."
        raise TooLarge(refusal.code, message, remedy=remedy, **refusal.facts) from None
    return bundle


def _objects(repo: Repo, commit: str, base: str | None) -> list[_Object]:
    """List what the bundle would hold. Git reads only the first bytes of each file for this."""
    listed = repo.run("rev-list", "--objects", "--stdin", stdin=revisions(commit, base))
    facts = "%(objectname) %(objecttype) %(objectsize) %(objectsize:disk) %(rest)"
    lines = repo.run("cat-file", "--buffer", f"--batch-check={facts}", stdin=listed)
    rows = (line.split(" ", 4) for line in lines.decode(errors="replace").split("\n")[:-1])
    return [
        _Object(id, kind, int(size), int(stored), path) for id, kind, size, stored, path in rows
    ]


def _require_complete(repo: Repo, objects: list[_Object]) -> None:
    shallow = repo.path / os.fsdecode(repo.run("rev-parse", "--git-path", "shallow").rstrip())
    ends = set(shallow.read_text().split()) if shallow.exists() else set()
    for end in ends & {each.id for each in objects}:
        if b"\nparent " in repo.run("cat-file", "commit", end).partition(b"\n\n")[0]:
            raise Invalid(
                "bad_bundle",
                "This is a shallow clone, which lacks part of the history that must be sent.",
                remedy="Run `git fetch --unshallow`, and try again.",
            )


def _pack_up_to(repo: Repo, commit: str, base: str | None, limit: int) -> bytes:
    """Return the pack, or a start of it that is longer than `limit`."""
    pipe = subprocess.PIPE
    with (
        TemporaryFile() as errors,
        repo.start(*PACK_OBJECTS, stdin=pipe, stdout=pipe, stderr=errors) as git,
    ):
        assert git.stdin
        assert git.stdout
        git.stdin.write(revisions(commit, base))
        git.stdin.close()
        pack = git.stdout.read(limit + 1)
        if len(pack) > limit:
            git.kill()
        elif git.wait():
            errors.seek(0)
            raise GitFailed("pack-objects", errors.read())
    return pack


def _named(file: _Object) -> str:
    return f"{printable(file.path)} ({file.size / limits.MIB:,.1f} MiB)"
