"""The forge of a pod whose repository is on GitHub."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from github.PullRequest import PullRequest as GitHubPull

from launchpad.errors import NotFound, Problem, Refusal
from launchpad.git.remotes import fetch_branch
from launchpad.git.repo import Repo
from rounds.forges.forge import CheckedEntry, Publication
from rounds.forges.github import forks, pacing, pulls
from rounds.forges.github.credentials import Credential, as_installation, as_machine
from rounds.models import GitHubRepository, PullRequest, Round


@dataclass(frozen=True)
class GitHubForge:
    repository: GitHubRepository

    @property
    def can_publish(self) -> bool:
        return self.repository.installation is not None

    def require_ready(self) -> None:
        app = self._app()
        pacing.require_not_paused(app.name)
        pacing.require_room_to_write(app.name)
        forks.prepare_fork(self.repository)

    def publish(
        self, base: Repo, batch: Sequence[CheckedEntry]
    ) -> Iterator[tuple[CheckedEntry, Publication]]:
        app, refused = self._app(), forks.push_entries(self.repository, base, batch)
        with app.session() as github:
            hosted = github.get_repo(self.repository.full_name)
            for checked in batch:
                if why := refused.get(forks.branch_of(checked.entry)):
                    yield checked, Refusal("github_refused", f"GitHub refused its commit: {why}")
                else:
                    yield checked, pulls.open_pull(hosted, app, self.repository, checked)

    def accept(self, checked: CheckedEntry, pull_request: int | None) -> PullRequest:
        repository, entry = self.repository, checked.entry
        if pull_request is None:
            raise pulls.bad_pull(None, "names no pull request", repository)
        others = PullRequest.objects.filter(entry__round__pod=repository.pod_id).exclude(
            entry=entry
        )
        if others.filter(number=pull_request).exists():
            raise pulls.bad_pull(pull_request, "belongs to another entry", repository)
        try:
            pull = self._read_pull(pull_request)
        except NotFound:
            raise pulls.bad_pull(pull_request, "does not exist", repository) from None
        if fault := pulls.mismatch_in(pull, repository, checked.header.commit):
            raise pulls.bad_pull(pull_request, fault, repository)
        return PullRequest(entry=entry, number=pull_request, url=pull.html_url)

    def merge(self, round: Round, repo: Repo, local_merge: str) -> str:
        assert round.winner
        if not hasattr(round.winner, "pull_request"):
            raise Refusal("no_pull_request", "The winner was withheld, so it has no pull request.")
        repository = self.repository
        with self._app().session() as github:
            pulls.merge_at_sealed_commit(
                github.get_repo(repository.full_name), repository, round.winner
            )
        return fetch_branch(repo, repository.clone_url, repository.default_branch, round.pod.head)

    def _read_pull(self, number: int) -> GitHubPull:
        """Read a pull request as the App, or as the machine account if the App cannot."""

        def read_as(credential: Credential) -> GitHubPull:
            with credential.session() as github:
                return github.get_repo(self.repository.full_name).get_pull(number).complete()

        with suppress(Problem):
            return read_as(self._app())
        return read_as(as_machine())

    def _app(self) -> Credential:
        if self.repository.installation is None:
            raise Refusal(
                "app_not_installed", f"The site's App is not on {self.repository.full_name}."
            )
        return as_installation(self.repository.installation)
