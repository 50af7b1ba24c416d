"""The site's copy of a repository: bundles in the store, refs in rows, and scratch on disk."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from launchpad import limits
from launchpad.gate.checks import rounds_with_checks
from launchpad.git.bundles import index_checked_bundle
from launchpad.git.histories import bundle_within
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import list_files
from launchpad.starters.workflow import WORKFLOW_FILE
from ledger import store
from ledger.cache import cached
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
    """Yield a scratch repository that holds these stored bundles, given oldest first.

    A machine indexes each bundle once, so this takes a few milliseconds whatever their size.
    """
    with scratch_repo() as repo, ExitStack() as in_use:
        for bundle in bundles:
            index = partial(_index, repo, bundle)
            repo.borrow(in_use.enter_context(cached(f"objects-{bundle}", index)))
        yield repo


def _index(repo: Repo, bundle: str, objects: Path) -> None:
    content = store.get(bundle)
    with store.outage_on_failure(len(content)):
        index_checked_bundle(repo, content, objects)


@contextmanager
def checkout_entry(entry: Entry, *others: Entry) -> Iterator[Repo]:
    """Yield a repository with entries of one round and their base, or refuse a withheld entry."""
    entries = [entry, *others]
    for each in entries:
        store.require_shown(each.bundle, *each.subjects, hash=each.bundle)
    with checkout(entry.round.base_bundle, *(each.bundle for each in entries)) as repo:
        yield repo


def store_branch(repo: Repo, head: str) -> Branch:
    list_files(repo, head)  # Refuses a tree that is over the limits.
    bundle = bundle_within(repo, head, None, limit=limits.REPOSITORY_BYTES, what="The repository")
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
