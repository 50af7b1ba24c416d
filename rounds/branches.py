"""A new commit on a pod's default branch, whether it was pushed, merged or fetched."""

from django.db.models import QuerySet
from django.utils import timezone

from launchpad import limits
from launchpad.errors import Invalid, Refusal
from launchpad.git.repo import Repo
from launchpad.git.trees import read_file
from launchpad.podfile import POD_FILE, PodFile, require_pod_file
from launchpad.protocol.records import (
    SITE,
    BranchMoved,
    MergeOutcome,
    WinnerDeclined,
    WinnerMerged,
    WinnerNeedsCreator,
)
from launchpad.rulebook.phases import Phase
from launchpad.text import printable
from ledger.locking import LockedChain
from rounds import checkouts
from rounds.locking import lock_pod
from rounds.models import Merge, Pod, Round
from rounds.terms import follow_pod_file, require_valid_terms

_MERGE_RECORDS: dict[Merge, type[MergeOutcome]] = {
    Merge.MERGED: WinnerMerged,
    Merge.NEEDS_CREATOR: WinnerNeedsCreator,
    Merge.DECLINED: WinnerDeclined,
}


class NotFastForward(Refusal):
    def __init__(self, pod: Pod) -> None:
        super().__init__(
            "not_fast_forward",
            f"The default branch of {pod.slug} has commits that this one lacks.",
            remedy="Run `launchpad pod pull`, then push again.",
        )


def read_pod_file_at(
    repo: Repo, commit: str, *, required: bool
) -> tuple[PodFile | None, list[str]]:
    content = read_file(repo, commit, POD_FILE, limits.POD_FILE_BYTES)
    if content is None and required:
        raise Invalid(
            "no_pod_file",
            f"The commit has no {POD_FILE}.",
            remedy="`launchpad pod init` writes one. Commit it, and try again.",
        )
    return (None, []) if content is None else require_pod_file(content, timezone.now())


def read_file_of(pod: Pod, repo: Repo, commit: str) -> tuple[PodFile | None, list[str]]:
    """Return a launched pod's file and its notes, or refuse a file that it could not follow."""
    file, notes = read_pod_file_at(repo, commit, required=not pod.described_on_site)
    if file and not pod.described_on_site:
        require_valid_terms(pod, file)
    return file, notes


def adopt_branch(pod: Pod, repo: Repo, head: str, actor: str = SITE) -> list[str]:
    """Make `head` the default branch, and return notes on pod file changes with no effect."""
    old_head, file_problem = pod.head, ""
    try:
        pod_file, notes = read_file_of(pod, repo, head)
    except Refusal as refusal:  # A push to GitHub cannot be refused, so briefs wait instead.
        pod_file, notes, file_problem = None, [], printable(refusal.message)
    branch = checkouts.store_branch(repo, head)
    merged = [
        round.pk
        for round in awaiting_merge(pod)
        if round.winner and repo.is_ancestor(round.winner.commit, head)
    ]

    with lock_pod(pod) as chain:
        if pod.head not in (old_head, head):
            raise NotFastForward(pod)
        if pod.head != head:
            chain.record(BranchMoved(head=head, bundle=branch.bundle), actor)
        if pod_file:
            notes += follow_pod_file(chain, pod, pod_file)
        pod.file_problem = file_problem
        checkouts.set_default_branch(pod, branch)
        # Even a push of the same commit has a held round tried again: the fault may have passed.
        pod.rounds.filter(phase=Phase.BRIEFED).exclude(check_problems=[]).update(tried_commit="")
        for round in awaiting_merge(pod).filter(pk__in=merged):
            record_merge(chain, round, Merge.MERGED, actor=actor)
    return notes


def awaiting_merge(pod: Pod) -> QuerySet[Round]:
    return pod.rounds.filter(merge__in=[Merge.PENDING, Merge.NEEDS_CREATOR]).select_related(
        "winner"
    )


def record_merge(
    chain: LockedChain, round: Round, state: Merge, *, note: str = "", actor: str = SITE
) -> None:
    round.merge, round.merge_note = state, note
    round.save()
    outcome = _MERGE_RECORDS[state]
    chain.record(outcome(round=round.number, note=note, head=round.pod.head), actor)
