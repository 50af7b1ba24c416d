"""What happens to a judge's rounds when it declines, stops judging or is suspended (rule 4.4)."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet

from accounts.models import Account
from hotpod.acts.final import dry_run
from judging.models import Draft, SeatState
from judging.seats import outstanding_seats, seat_judges
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.terms import PickRule
from launchpad.times import stamp
from rounds.locking import lock_round
from rounds.models import Pod, Round


def pods_judged_by(account: Account) -> QuerySet[Pod]:
    seats = account.seats.filter(state=SeatState.SEATED)
    return Pod.objects.filter(pk__in=seats.values("round__pod"))


def seats_lost_by(
    act: Callable[[], object], account: Account, *, show_drafts: bool
) -> list[dict[str, Any]]:
    """Return the seats that `act` would take from the account, for templates/final/seats.html.

    Only a draft's own judge may learn that it exists. The caller holds the locks of the pods.
    """
    own = outstanding_seats().filter(account=account).select_related("round__pod").order_by("pk")
    before = list(own.all())
    with dry_run():
        act()
        kept = set(own.all())
        return [
            {
                "pod": seat.round.pod.slug,
                "number": seat.round.number,
                "has_draft": show_drafts and Draft.objects.filter(seat=seat).exists(),
                "next": _what_follows(seat.round),
            }
            for seat in before
            if seat not in kept
        ]


def _what_follows(round: Round) -> str:
    """Describe the clock's next step. It must not tell what the hidden ballots say."""
    with lock_round(round) as chain:
        seat_judges(chain, round)  # As the clock does before it closes judging.
    if outstanding_seats().filter(round=round).exists():
        return "Judging goes on, because another judge is still awaited."
    deadline = stamp(round.deadlines.judges)
    if round.panel.held_open:
        return "No other judge is seated. The round stays open to judges who register."
    if not round.seats.filter(state=SeatState.ANSWERED).exists():
        return (
            f"No other judge is seated, and no ballot is in. Judging stays open until {deadline}, "
            "unless the creator goes on without judges."
        )
    if round.panel.disagrees:
        return f"The judges disagree, so judging stays open until {deadline}."
    ends = "judging ends without this one, at once. " + (
        "The round then settles, and the points are paid."
        if round.pod.pick_rule == PickRule.JUDGES
        else "The ballots become public, and the creator picks."
    )
    if round.brief.ranking == RankingMethod.AGREEMENT:
        return (
            f"No other ballot is awaited. If the ballots that are in agree, {ends} "
            f"If they disagree, judging stays open until {deadline}."
        )
    return f"No other ballot is awaited, so {ends}"
