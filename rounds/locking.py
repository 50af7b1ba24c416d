"""The lock on a pod, and the guards that most changes to a round begin with."""

from collections.abc import Iterator
from contextlib import contextmanager

from accounts.models import Account
from accounts.standing import require_not_suspended
from launchpad.errors import Refusal
from launchpad.rulebook import refusals
from launchpad.rulebook.phases import Phase
from ledger.locking import LockedChain, lock_chain
from rounds.models import Pod, Round


@contextmanager
def lock_pod(pod: Pod) -> Iterator[LockedChain]:
    """Lock a pod and reload it, since it may have changed during the wait for the lock."""
    with lock_chain(pod.chain_name) as chain:
        pod.refresh_from_db()
        yield chain


@contextmanager
def lock_round(round: Round) -> Iterator[LockedChain]:
    """Lock a round's pod, and reload both."""
    with lock_chain(round.pod.chain_name) as chain:
        round.refresh_from_db(from_queryset=Round.objects.select_related("pod"))
        yield chain


def require_creator(account: Account, pod: Pod) -> None:
    require_not_suspended(account)
    if account.pk != pod.creator_id:
        raise refusals.not_the_creator(pod.creator.username, pod.slug)


def require_phase(round: Round, *phases: Phase, to: str, rule: str) -> None:
    if round.phase == Phase.SETTLED and Phase.SETTLED not in phases:
        raise Refusal(
            "round_settled",
            f"Round {round} is settled, and can no longer {to}.",
            remedy="A settled round is final. Its evidence is public.",
            rule="6.1",
        )
    if round.phase not in phases:
        wanted = " or ".join(phase.label for phase in phases)
        raise Refusal(
            "wrong_phase",
            f"Round {round} can {to} only in the phase {wanted}. "
            f"Its phase is {Phase(round.phase).label}.",
            remedy=f"`launchpad round {round.pod.slug} {round.number}` shows what happens next.",
            rule=rule,
            phase=round.phase,
        )
