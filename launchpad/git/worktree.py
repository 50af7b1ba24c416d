"""A person's own checkout."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from launchpad.errors import Refusal, WrongUsage
from launchpad.git.bundles import BRANCH, read_bundle, sha256_refusal
from launchpad.git.repo import GitFailed, Repo
from launchpad.git.whole_tree import files_under_lfs

PATHS_SHOWN = 10
UNFINISHED = ".launchpad-unfinished-"
WITHOUT_LFS = {"process": "", "smudge": "", "clean": "", "required": "false"}


def is_unused(folder: Path) -> bool:
    """Tell whether a folder is missing, or holds only what an interrupted `filling` left."""
    return not folder.exists() or all(each.name.startswith(UNFINISHED) for each in folder.iterdir())


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose content moves into `folder` once all of it is written."""
    if not is_unused(folder):
        raise WrongUsage(
            "folder_in_use",
            f"{folder} is not empty, and was left as it is.",
            remedy="Go on working there, or choose another folder.",
        )
    folder.mkdir(parents=True, exist_ok=True)
    for left in folder.glob(f"{UNFINISHED}*"):
        shutil.rmtree(left)
    # Inside it, since the folder itself may be a mount or the current one, which cannot move.
    with TemporaryDirectory(prefix=UNFINISHED, dir=folder) as part:
        yield Path(part).resolve()
        for path in list(Path(part).iterdir()):
            path.rename(folder / path.name)


class Worktree(Repo):
    """A checkout, used with its owner's git settings, such as line endings and ignore rules."""

    @classmethod
    def containing(cls, folder: Path) -> Self:
        found = cls(folder).attempt("rev-parse", "--show-object-format", "--show-toplevel")
        if found.returncode:
            raise WrongUsage(
                "not_a_repository",
                f"{folder} is not in a git repository that git will open. "
                f"It says: {GitFailed('rev-parse', found.stderr).reason}",
                remedy="Go to the project's folder, or run `git init` there and commit.",
            )
        object_format, _, top = found.stdout.rstrip(b"\r\n").partition(b"\n")
        if object_format.strip() != b"sha1":
            raise sha256_refusal(f"The repository {os.fsdecode(top)}")
        return cls(Path(os.fsdecode(top)))

    @classmethod
    def at_top_of(cls, folder: Path) -> Self:
        worktree = cls.containing(folder)
        if not worktree.path.samefile(folder):
            raise WrongUsage(
                "not_a_repository",
                f"{folder} is not the top of its git repository, as a pod must be.",
                remedy="Run `git init` there and commit.",
            )
        return worktree

    @classmethod
    def from_bundle(cls, folder: Path, bundle: bytes) -> Self:
        with filling(folder) as part:
            cls.unpack(part, bundle)
        return cls(folder.resolve())

    @classmethod
    def unpack(cls, folder: Path, bundle: bytes) -> Self:
        """Check a bundle out in an empty folder."""
        worktree = cls(folder)
        worktree.run("init", "--quiet", "--object-format=sha1", f"--initial-branch={BRANCH}")
        commit = read_bundle(worktree, bundle)
        # The user's settings must not go looking for content that no bundle carries.
        if files_under_lfs(worktree, commit):
            for key, value in WITHOUT_LFS.items():
                worktree.run("config", f"filter.lfs.{key}", value)
        worktree.run("reset", "--quiet", "--hard", "--no-recurse-submodules", commit)
        return worktree

    def environment(self) -> dict[str, str]:
        # A git hook that calls us would otherwise point every command at its own repository.
        located = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}
        inherited = {key: value for key, value in os.environ.items() if key not in located}
        return inherited | {"GIT_NO_REPLACE_OBJECTS": "1", "GIT_LITERAL_PATHSPECS": "1"}

    def uncommitted(self) -> list[str]:
        status = self.run("status", "--porcelain", "--untracked-files=normal")
        return [line[3:] for line in status.decode(errors="replace").splitlines()]

    def require_committed(self) -> None:
        if paths := self.uncommitted():
            raise Refusal(
                "uncommitted_work",
                f"Some work is not committed: {', '.join(paths[:PATHS_SHOWN])}.",
                remedy="Commit it, or list it in .gitignore. Only commits are sent.",
                paths=paths,
            )
