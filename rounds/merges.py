"""Merging a round's winner into the default branch (rule 2.8)."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from accounts.models import Account
from launchpad.documents import require_reason
from launchpad.errors import Refusal
from launchpad.git.repo import Repo
from launchpad.protocol.records import WinnerConfirmed
from ledger import store
from ledger.locking import LockedChain
from rounds import checkouts
from rounds.branches import NotFastForward, adopt_branch, record_merge
from rounds.forges import forge_of
from rounds.locking import lock_round, require_creator
from rounds.merge_plans import Candidate, plan_merge, preview_merges
from rounds.models import Merge, Round
from rounds.syncing import sync


def due_to_merge(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(merge=Merge.PENDING)


def merge_winner(round: Round) -> None:
    pod = round.pod
    if round.merge == Merge.PENDING:
        sync(pod)
    if not due_to_merge(timezone.now()).contains(round):
        return
    try:
        with checkouts.checkout(pod.bundle) as repo:
            adopt_branch(pod, repo, forge_of(pod).merge(round, repo, _merge_locally(round, repo)))
    except NotFastForward:
        raise  # The creator pushed meanwhile, so this is tried again.
    except Refusal as obstacle:
        with lock_round(round) as chain:
            if round.merge == Merge.PENDING:
                record_merge(chain, round, Merge.NEEDS_CREATOR, note=obstacle.message)


def _merge_locally(round: Round, repo: Repo) -> str:
    """Merge the winner in the site's copy, or refuse one that the site must not merge."""
    assert round.winner
    bundle = store.get_public(round.winner.bundle, *round.winner.subjects)
    head, preview = plan_merge(repo, Candidate.of(round, round.winner), bundle)
    if preview.tests.files and preview.confirmation != round.merge_confirmation:
        raise Refusal("protected", "The winner changes tests that later checks take from the base.")
    return head


def confirm_merge(creator: Account, round: Round, confirmation: str | None) -> None:
    """Have the site merge a winner that waits, with the changes that its preview showed."""
    require_creator(creator, round.pod)
    _require_waiting(round, "nothing_to_merge")
    assert round.winner
    [preview] = preview_merges(round, [round.winner])
    if preview.obstacle:
        raise Refusal(
            "merge_by_hand",
            preview.obstacle,
            remedy="Merge it yourself, or decline it. The round's management page says how.",
            rule="2.8",
        )
    if not confirmation or confirmation != preview.confirmation:
        raise Refusal(
            "merge_changed",
            "The winner's changes to the tests are not the ones that you confirmed.",
            remedy="Read them as they are now, and confirm again.",
            rule="2.8",
        )
    with lock_round(round) as chain:
        _require_waiting(round, "nothing_to_merge")
        record_confirmation(chain, round, confirmation, creator)


def record_confirmation(
    chain: LockedChain, round: Round, confirmation: str, creator: Account
) -> None:
    """Record the changes that the creator agreed to merge. The caller holds the lock."""
    round.merge, round.merge_note, round.merge_confirmation = Merge.PENDING, "", confirmation
    round.save()
    chain.record(WinnerConfirmed(round=round.number, confirmation=confirmation), creator.actor)


def decline_merge(creator: Account, round: Round, reason: str) -> None:
    require_creator(creator, round.pod)
    reason = require_reason(reason, "2.8")
    with lock_round(round) as chain:
        _require_waiting(round, "nothing_to_decline")
        record_merge(chain, round, Merge.DECLINED, note=reason, actor=creator.actor)


def _require_waiting(round: Round, code: str) -> None:
    if round.merge != Merge.NEEDS_CREATOR:
        raise Refusal(
            code,
            f"Round {round} has no winner that is waiting for the creator's decision.",
            remedy="See the round's page. To undo a merge, push a commit that reverts it.",
            rule="2.8",
        )
