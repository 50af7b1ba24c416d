"""Merging a round's winner into the default branch (rule 2.8)."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Account
from launchpad.documents import require_reason
from launchpad.errors import Refusal
from launchpad.gate.checks import read_checks
from launchpad.gate.protection import taken_from_base
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files
from ledger import store
from rounds import checkouts
from rounds.branches import BranchMoved, adopt_branch, record_merge
from rounds.forges import forge_of
from rounds.locking import lock_round, require_creator
from rounds.models import Merge, Round
from rounds.syncing import sync

PROTECTED = {".github", ".launchpad"}


def due_a_merge(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(merge=Merge.PENDING)


def merge_winner(round: Round) -> None:
    pod = round.pod
    if round.merge == Merge.PENDING:
        sync(pod)
    if not due_a_merge(timezone.now()).contains(round):
        return
    try:
        with checkouts.checkout(pod.bundle) as repo:
            adopt_branch(pod, repo, forge_of(pod).merge(round, repo, _merged_here(round, repo)))
    except BranchMoved:
        raise  # The creator pushed meanwhile, so this is tried again.
    except Refusal as obstacle:
        with lock_round(round) as book:
            if round.merge == Merge.PENDING:
                record_merge(book, round, Merge.NEEDS_CREATOR, note=obstacle.message)


def _merged_here(round: Round, repo: Repo) -> str:
    """Refuses a winner that the site must not merge by itself."""
    pod, winner = round.pod, round.winner
    assert winner
    if not repo.is_ancestor(round.base, pod.head):
        raise Refusal("rewritten", "The default branch no longer holds the round's base.")
    read_bundle(repo, store.get_public(winner.bundle))
    message = f"Merge the winner of round {round.number}, by {winner.agent.name}"
    head = checkouts.merge_commit(repo, pod.head, winner.commit, message)
    if head is None:
        raise Refusal("conflict", "The winner conflicts with the default branch.")
    # The merge is compared too, as git carries an edit over to a file that was moved there.
    changed = repo.changed_at_top(round.base, winner.commit) | repo.changed_at_top(pod.head, head)
    if changed & PROTECTED:
        raise Refusal("protected", "The winner changes .github/ or .launchpad/.")
    names = [
        name for check in read_checks(repo, round.base, round.number) for name in check.from_base
    ]
    if names and taken_from_base(list_files(repo, head), names) != taken_from_base(
        list_files(repo, pod.head), names
    ):
        raise Refusal("protected", "The winner changes tests that later checks take from the base.")
    return head


def decline_merge(creator: Account, round: Round, reason: str) -> None:
    require_creator(creator, round.pod)
    reason = require_reason(reason, "2.8")
    with lock_round(round) as book:
        if round.merge != Merge.NEEDS_CREATOR:
            raise Refusal(
                "nothing_to_decline",
                f"Round {round} has no winner that waits for its creator.",
                remedy="To undo a merge, push a commit that reverts it.",
                rule="2.8",
            )
        record_merge(book, round, Merge.DECLINED, note=reason, actor=creator.actor)
