"""Collects the files that a creator names, and decides where each goes in the base."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from launchpad import limits
from launchpad.errors import Refusal, WrongUsage
from launchpad.gate.checks import CHECKS_FOLDER, check_path, read_checks
from launchpad.gate.hidden_checks import HiddenChecks, HiddenFile, own_check_path
from launchpad.gate.protection import is_from_base
from launchpad.gate.suite.verdict import files_of
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files
from launchpad.git.worktree import Worktree

SKIPPED_NAMES = {".git", "__pycache__", "node_modules", ".pytest_cache", ".DS_Store"}
DISTINCTIVE_BYTES = 64  # A shorter file can equal a committed one by chance.


@dataclass(frozen=True)
class Gathered:
    checks: HiddenChecks  # With no tests pinned yet.
    in_checkout: list[str]  # Where the named files are, of those that are in the checkout.


def gather(
    paths: Sequence[Path],
    checkout: Worktree | None,
    *,
    repo: Repo,
    base: str,
    round: int,
    into: str | None = None,
) -> Gathered:
    """Collect the files. One in the checkout keeps its place, and others go `into` a folder."""
    top = checkout.path.resolve() if checkout else None
    found = [pair for path in paths for pair in _files_at(path)]
    limits.check_size(
        "The hidden checks' size", sum(f.stat().st_size for f, _ in found), limits.HIDDEN_BYTES
    )
    places = {f: f.relative_to(top).as_posix() for f, _ in found if top and f.is_relative_to(top)}
    is_own_check = any(
        name == "check.json" and not places.get(file, "").startswith(f"{CHECKS_FOLDER}/")
        for file, name in found
    )
    if is_own_check:
        usual = PurePosixPath(own_check_path(round)).parent
    else:
        usual = _folder_of_tests(repo, base, round)
    files: dict[str, HiddenFile] = {}
    for file, name in found:
        stays = file in places and not is_own_check and into is None
        path = places[file] if stays else PurePosixPath(usual if into is None else into, name)
        hidden = HiddenFile(content=file.read_bytes(), executable=bool(file.stat().st_mode & 0o100))
        if files.setdefault(str(path), hidden) != hidden:
            raise WrongUsage(
                "wrong_usage",
                f"Two of the files would be laid at {path}.",
                remedy="Rename one, or name a folder that holds both.",
            )
    if not files:
        raise WrongUsage("wrong_usage", "Those folders hold no file.", remedy="Name your tests.")
    checks = HiddenChecks.checked("The set of hidden checks", files=files)
    require_uncommitted(checks, repo, base)
    if checkout:
        require_uncommitted(checks, checkout, "--all", "--indexed-objects")
    return Gathered(checks, list(places.values()))


def _folder_of_tests(repo: Repo, base: str, round: int) -> PurePosixPath:
    """Return the check's folder or, for an adopted suite, the one with most of its tests."""
    check = read_checks(repo, base, round)[-1]
    if not check.suite:
        return PurePosixPath(check_path(round)).parent
    paths = (file.path for file in list_files(repo, base))
    required = files_of(check.tests or [])
    # Where the names give no file, as in Go, the protected files show where the tests are.
    protected = [path for path in paths if is_from_base(path, check.from_base)]
    tests = [path for path in protected if path in required] or protected
    folders = Counter(PurePosixPath(path).parent for path in tests)
    return max(folders, key=folders.__getitem__, default=PurePosixPath())


def _files_at(path: Path) -> Iterator[tuple[Path, str]]:
    """Yield each file, with its name inside the folder that was named."""
    if not path.is_dir():
        yield path.parent.resolve() / path.name, path.name
        return
    path = path.resolve()
    for folder, folders, names in os.walk(path):
        folders[:] = sorted(set(folders) - SKIPPED_NAMES)
        for file in (Path(folder, name) for name in sorted(set(names) - SKIPPED_NAMES)):
            if file.is_file():
                yield file, file.relative_to(path).as_posix()


def require_uncommitted(checks: HiddenChecks, repo: Repo, *revisions: str) -> None:
    """Refuse a file whose content is anywhere in the history of these revisions."""
    listing = repo.run("rev-list", "--objects", *revisions).decode(errors="replace")
    committed = dict(line.partition(" ")[::2] for line in listing.split("\n"))
    for path, file in checks.files.items():
        # With its path, git turns the line ends as it would for a commit.
        blob = repo.run("hash-object", "--stdin", f"--path={path}", stdin=file.content)
        same = committed.get(blob.decode().strip())
        if same is None or not file.content.strip():
            continue
        if len(file.content) >= DISTINCTIVE_BYTES or PurePosixPath(same).name == Path(path).name:
            raise Refusal(
                "already_committed",
                f"{path} cannot be hidden: git has its content, as {same}, in a commit or staged.",
                remedy="Name only files that are in no commit, branch or stash. "
                "The base's own files are there for them to use.",
                rule="8.1",
            )


def keep_from_commits(checkout: Worktree, paths: Sequence[str]) -> list[str]:
    """Make git ignore these files. Return those that it tracks, where that has no effect."""
    exclude = checkout.path / checkout.text("rev-parse", "--git-path", "info/exclude")
    listed = exclude.read_bytes().splitlines() if exclude.exists() else []
    patterns = (os.fsencode("/" + re.sub(r"[][*? \\]", r"\\\g<0>", path)) for path in paths)
    if new := [pattern for pattern in patterns if pattern not in listed]:
        exclude.parent.mkdir(exist_ok=True)
        exclude.write_bytes(b"\n".join([*listed, *new, b""]))
    tracked = set(os.fsdecode(checkout.run("ls-files", "-z")).split("\0"))
    return [path for path in paths if path in tracked]
