"""A person's own checkout."""

import os
from pathlib import Path
from typing import Self

from launchpad.errors import Refusal, WrongUsage
from launchpad.git.bundles import BRANCH, read_bundle
from launchpad.git.repo import GitFailed, Repo
from launchpad.git.whole_tree import files_under_lfs

PATHS_SHOWN = 10
WITHOUT_LFS = {"process": "", "smudge": "", "clean": "", "required": "false"}


class Worktree(Repo):
    """A checkout, used with its owner's git settings, such as line endings and ignore rules."""

    @classmethod
    def containing(cls, folder: Path) -> Self:
        found = cls(folder).attempt("rev-parse", "--show-toplevel")
        if found.returncode:
            raise WrongUsage(
                "not_a_repository",
                f"{folder} is not in a git repository that git will open. "
                f"It says: {GitFailed('rev-parse', found.stderr).reason}",
                remedy="Go to the project's folder, or run `git init` there and commit.",
            )
        return cls(Path(os.fsdecode(found.stdout.rstrip(b"\r\n"))))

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
        if folder.exists() and any(folder.iterdir()):
            raise WrongUsage(
                "folder_in_use",
                f"{folder} is not empty, and was left as it is.",
                remedy="Go on working there, or choose another folder.",
            )
        folder.mkdir(parents=True, exist_ok=True)
        worktree = cls(folder.resolve())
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
