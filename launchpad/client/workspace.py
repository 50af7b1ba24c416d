"""The note that `launchpad start` leaves in a checkout, so that later commands need no flags."""

from pathlib import Path

from launchpad.documents import Document, GitId
from launchpad.git.worktree import Worktree


class Workspace(Document):
    site: str
    pod: str
    round: int
    base: GitId
    runner: str
    announcements: list[str] = []  # The hashes of those that `start` showed.


def _note_path(worktree: Worktree) -> Path:
    # Inside .git, where it can never be committed or show up as uncommitted work.
    return Path(worktree.text("rev-parse", "--absolute-git-dir")) / "launchpad.json"


def read_workspace(worktree: Worktree) -> Workspace | None:
    path = _note_path(worktree)
    return Workspace.parse(path.read_bytes(), str(path)) if path.exists() else None


def write_workspace(worktree: Worktree, workspace: Workspace) -> None:
    _note_path(worktree).write_text(workspace.model_dump_json(), encoding="utf-8")
