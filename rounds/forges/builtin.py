"""The built-in forge."""

from collections.abc import Iterator, Sequence

from launchpad.git.repo import Repo
from rounds.forges.forge import CheckedEntry, Publication
from rounds.models import Round


class BuiltInForge:
    """The forge of a pod whose repository is the site's own copy, so nothing is pushed."""

    can_publish = True

    def require_ready(self) -> None:
        pass

    def publish(
        self, base: Repo, batch: Sequence[CheckedEntry]
    ) -> Iterator[tuple[CheckedEntry, Publication]]:
        return ((checked, None) for checked in batch)

    def accept(self, checked: CheckedEntry, pull_request: int | None) -> None:
        return None

    def merge(self, round: Round, repo: Repo, local_merge: str) -> str:
        return local_merge
