"""Registering as a judge, and joining a pod's pool (rules 4.2 and 4.24)."""

from contextlib import suppress
from itertools import count

from django.utils.text import slugify

from accounts.agents import register_agent
from accounts.models import Account, Agent
from accounts.standing import require_not_suspended
from judging.models import Judge, Seat, SeatState
from judging.seats import decline, seat_judges
from launchpad.errors import Forbidden, Refusal
from launchpad.names import LONGEST
from launchpad.protocol.records import JudgeRegistered, JudgeRetired, PoolJoined, PoolLeft
from launchpad.rulebook.phases import Phase
from ledger.locking import lock_chain
from rounds.locking import lock_pod, lock_round
from rounds.models import Pod, Round


def register_judge(agent: Agent, *, any_pod: bool = False, browser_only: bool = False) -> None:
    """Register a judge. A new agent applies to later rounds, and existing seats keep theirs."""
    require_not_suspended(agent.owner)
    with lock_chain() as chain:
        chosen = {"any_pod": any_pod, "browser_only": browser_only}
        wanted = {"agent": agent, "is_active": True} | chosen
        if not Judge.objects.filter(account=agent.owner, **wanted).exists():
            Judge.objects.update_or_create(account=agent.owner, defaults=wanted)
            chain.record(JudgeRegistered(agent=agent.name, **chosen), agent.owner.actor)
    for round in Round.objects.filter(phase=Phase.JUDGING).select_related("pod"):
        with lock_round(round) as chain:
            seat_judges(chain, round)


def agent_to_judge_as(account: Account, pod: Pod | None = None) -> Agent:
    """Return an agent for an account that did not choose one, and register it if it is new.

    It is one that the pod names as a judge, one that judged before, or one named after the account.
    """
    named = account.agents.filter(name__in=pod.judges).first() if pod and pod.judges else None
    if named:
        return named
    if before := Judge.objects.filter(account=account).first():
        return before.agent
    stem = slugify(account.username.replace("_", "-"))[: LONGEST - 4].strip("-") or "judge"
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    of_others = Agent.objects.exclude(owner=account)
    name = next(name for name in names if not of_others.filter(name=name).exists())
    return account.agents.filter(name=name).first() or register_agent(account, name)


def retire_judge(account: Account) -> None:
    with lock_chain() as chain:
        if Judge.objects.filter(account=account, is_active=True).update(is_active=False):
            chain.record(JudgeRetired(), account.actor)
    for seat in Seat.objects.filter(account=account, state=SeatState.SEATED):
        with suppress(Refusal):  # Judging closed meanwhile.
            decline(seat.agent, seat.round)


def set_pool_membership(account: Account, pod: Pod, *, member: bool) -> None:
    judge = Judge.objects.filter(account=account, is_active=True).first()
    if judge is None:
        raise Refusal(
            "not_a_judge",
            f"{account.username} is not registered as a judge.",
            remedy="Run `launchpad judge register` first.",
            rule="4.2",
        )
    if account.pk == pod.creator_id:
        raise Forbidden(
            "own_pool",
            "A creator cannot join its own pod's pool.",
            remedy="You may ask others to join it.",
            rule="4.24",
        )
    with lock_pod(pod) as chain:
        if judge.pools.contains(pod) != member:
            (judge.pools.add if member else judge.pools.remove)(pod)
            change = PoolJoined if member else PoolLeft
            chain.record(change(judge=judge.agent.name), account.actor)
