"""An admin gives back the time of an outage that the site could not see (rule 2.10)."""

from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime

from django.db.models import QuerySet

from accounts.administration import admin_action
from accounts.models import Account
from launchpad.errors import Invalid, Refusal
from launchpad.protocol.admin_records import AdminGiveTimeBack
from launchpad.rulebook.phases import ENDED, UNOPENED
from launchpad.rulebook.schedule import with_time_given_back
from launchpad.times import stamp
from ledger.locking import LockedChain
from rounds.locking import lock_round
from rounds.models import Pod, Round
from rounds.schedule import move_deadlines


def give_outage_back(
    admin: Account, reason: str, start: datetime, end: datetime, pod: Pod | None = None
) -> None:
    """Give time back to every running round, or to one pod's, in one transaction."""
    action = AdminGiveTimeBack(
        reason=reason, start=stamp(start), end=stamp(end), pod=pod.slug if pod else None
    )
    with ExitStack() as locks:
        chains = {round: locks.enter_context(lock_round(round)) for round in rounds_under_way(pod)}
        site = locks.enter_context(admin_action(admin, action))
        if not start < end <= site.now:
            raise Invalid(
                "bad_outage",
                "An outage ends after it starts, and not in the future.",
                remedy="Check both times. Give the time back once the outage is over.",
                rule="2.10",
            )
        moved = [_give_back(chain, round, start, end, reason) for round, chain in chains.items()]
        if not any(moved):
            raise Refusal(
                "nothing_to_give_back",
                "No round that is under way lost time to reveal, judge or pick then, "
                "or that time has been given back already.",
                remedy="A build deadline never moves, and a settled round is final.",
                rule="2.10",
            )


def rounds_under_way(pod: Pod | None) -> QuerySet[Round]:
    """Return the running rounds in a fixed order, so that locking them cannot deadlock."""
    rounds = pod.rounds.all() if pod else Round.objects.all()
    return rounds.exclude(phase__in=[*UNOPENED, *ENDED]).select_related("pod").order_by("pod_id")


def _give_back(
    chain: LockedChain, round: Round, start: datetime, end: datetime, reason: str
) -> bool:
    if round.phase in ENDED:
        return False
    before = round.deadlines
    for since, until in list(_not_given_back(round, start, end)):
        deadlines = with_time_given_back(round.deadlines, since, until)
        told = f"An admin gave back the time from {stamp(since)} to {stamp(until)}: {reason}"
        move_deadlines(chain, round, deadlines, told, down_from=since, down_until=until)
    return round.deadlines != before


def _not_given_back(
    round: Round, start: datetime, end: datetime
) -> Iterator[tuple[datetime, datetime]]:
    earlier = round.schedule_changes.filter(down_from__lt=end, down_until__gt=start)
    for since, until in earlier.order_by("down_from").values_list("down_from", "down_until"):
        assert since
        assert until
        if start < since:
            yield start, since
        start = max(start, until)
    if start < end:
        yield start, end
