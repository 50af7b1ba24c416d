"""The interface of a forge. None of its methods may be called inside a transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from launchpad.errors import MachineFault, Refusal
from launchpad.git.repo import Repo
from launchpad.sealing.opening import Header
from rounds.models import Entry, PullRequest, Round


class ForgeDown(MachineFault):
    def __init__(self, message: str) -> None:
        super().__init__(
            "forge_down", message, remedy="Try again later. The time is given back.", rule="2.10"
        )


@dataclass(frozen=True)
class CheckedEntry:
    """An entry whose opening matches its seal, and whose files are in the store."""

    entry: Entry
    header: Header
    bundle: str
    transcript: str


# An unsaved pull request, none where the forge needs none, or why this one entry was refused.
Publication = PullRequest | Refusal | None


class Forge(Protocol):
    @property
    def can_publish(self) -> bool:
        """Whether a brief may promise platform reveal."""

    def require_ready(self) -> None:
        """Raise an error if publishing would have to wait."""

    def publish(
        self, base: Repo, batch: Sequence[CheckedEntry]
    ) -> Iterator[tuple[CheckedEntry, Publication]]:
        """Publish and yield each entry, or raise if that must wait. This is safe to repeat."""

    def accept(self, checked: CheckedEntry, pull_request: int | None) -> PullRequest | None:
        """Check what an agent that reveals by itself has published."""

    def merge(self, round: Round, repo: Repo, local_merge: str) -> str:
        """Merge the winner, and return the new head of the default branch, which `repo` has."""
