"""The fork that entries are pushed to.

On a branch of the pod's own repository, an entry's workflow could read that repository's secrets.
"""

from collections.abc import Sequence

from django.conf import settings

from launchpad.errors import MachineFault, NotFound
from launchpad.git.bundles import read_bundle
from launchpad.git.remotes import push_branches
from launchpad.git.repo import Repo, scratch_repo
from ledger import store
from rounds.forges.forge import CheckedEntry
from rounds.forges.github.credentials import as_machine
from rounds.models import Entry, GitHubRepository


def branch_of(entry: Entry) -> str:
    return f"{entry.round.pod.slug}/round-{entry.round.number}/{entry.agent.name}"


def prepare_fork(repository: GitHubRepository) -> None:
    try_fork(repository, f"{repository.pod.slug}-entries")
    repository.save(update_fields=["fork", "fork_url", "fork_is_ready"])
    if not repository.fork_is_ready:
        raise MachineFault("fork_not_ready", "GitHub has not finished the fork for entries.")


def try_fork(repository: GitHubRepository, name: str) -> bool:
    """Create the fork if needed, and switch its Actions off. The row is changed, but not saved.

    Return whether it is ready, since GitHub forks in the background."""
    if not repository.fork_is_ready:
        with as_machine().session() as github:
            # Asking again gives the fork that the account already has.
            fork = github.get_repo(repository.full_name).create_fork(
                name=name, default_branch_only=True
            )
            repository.fork, repository.fork_url = fork.full_name, fork.clone_url
    try:
        with as_machine().session() as github:
            path = f"/repos/{repository.fork}/actions/permissions"
            github.requester.requestJsonAndCheck("PUT", path, input={"enabled": False})
        repository.fork_is_ready = True
    except NotFound:
        repository.fork_is_ready = False
    return repository.fork_is_ready


def push_entries(
    repository: GitHubRepository, base: Repo, batch: Sequence[CheckedEntry]
) -> dict[str, str]:
    """Push the entries to the fork, and return GitHub's reason for each refused branch."""
    commits = {branch_of(checked.entry): checked.header.commit for checked in batch}
    with scratch_repo(borrowing_from=base) as repo:
        for checked in batch:
            read_bundle(repo, store.get(checked.bundle))

        def push(*branches: str) -> dict[str, str]:
            chosen = {branch: commits[branch] for branch in branches}
            return push_branches(repo, repository.fork_url, settings.GITHUB_MACHINE_TOKEN, chosen)

        refused = push(*commits)
        if len(refused) <= 1:
            return refused
        # One file that is too large makes GitHub refuse every branch of the push.
        return {branch: why for alone in refused for branch, why in push(alone).items()}
