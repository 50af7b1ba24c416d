"""The site's copy of a repository: bundles in the store, refs in rows, and scratch on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from launchpad import limits
from launchpad.gate.checks import rounds_with_checks
from launchpad.git.bundles import add_checked_bundle, make_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import list_files
from launchpad.starters.workflow import WORKFLOW_FILE
from ledger import store
from rounds.models import Entry, Pod


@dataclass(frozen=True)
class Branch:
    """A commit that is stored, and ready to become a pod's default branch."""

    head: str
    bundle: str
    rounds_with_checks: list[int]
    has_workflow: bool


@contextmanager
def checkout(*bundles: str) -> Iterator[Repo]:
    """Yield a scratch repository that holds these stored bundles, given oldest first."""
    with scratch_repo() as repo:
        for bundle in bundles:
            add_checked_bundle(repo, store.get(bundle))
        yield repo


@contextmanager
def checkout_entry(entry: Entry) -> Iterator[Repo]:
    with checkout(entry.round.base_bundle) as repo:
        add_checked_bundle(repo, store.get_public(entry.bundle, *entry.subjects))
        yield repo


def store_branch(repo: Repo, head: str) -> Branch:
    list_files(repo, head)  # Refuses a tree that is over the limits.
    bundle = make_bundle(repo, head)
    limits.check_size("The repository", len(bundle), limits.REPOSITORY_BYTES)
    return Branch(
        head,
        store.put(bundle),
        rounds_with_checks(repo, head),
        bool(list_files(repo, head, WORKFLOW_FILE)),
    )


def set_default_branch(pod: Pod, branch: Branch) -> None:
    """Save `branch` as the pod's default branch. The caller holds the pod's lock."""
    pod.head, pod.bundle = branch.head, branch.bundle
    pod.rounds_with_checks = branch.rounds_with_checks
    pod.runs_actions = branch.has_workflow and hasattr(pod, "github")
    pod.save()


def merge_commit(repo: Repo, head: str, commit: str, message: str) -> str | None:
    """Merge `commit` into `head`, and return the result, or None if they conflict."""
    if repo.is_ancestor(head, commit):
        return commit
    if repo.is_ancestor(commit, head):
        return head
    merged = repo.attempt("merge-tree", "--write-tree", head, commit)
    if merged.returncode:
        return None
    author = ["-c", "user.name=Hotpod", "-c", "user.email=hotpod@example.invalid"]
    tree = merged.stdout.decode().split()[0]
    return repo.text(*author, "commit-tree", tree, "-p", head, "-p", commit, "-m", message)
