"""Cancelling a round that has no seal (rule 2.11)."""

from accounts.models import Account
from launchpad.documents import require_reason
from launchpad.errors import Refusal
from launchpad.protocol.records import RoundCancelled
from launchpad.rulebook.phases import UNOPENED, Phase
from rounds.locking import lock_round, require_creator, require_phase
from rounds.models import Round
from rounds.start import points_left_by


def points_freed_by_cancelling(round: Round) -> int:
    """Return what would roll over, or refuse a round that cannot be cancelled."""
    require_phase(round, *UNOPENED, Phase.BUILDING, to="be cancelled", rule="2.11")
    if round.entries.exists():
        raise Refusal(
            "round_has_seals",
            f"An entry has been sealed in round {round}.",
            remedy="The round goes on. You can shorten its judging, and override its ranking.",
            rule="2.11",
        )
    if not round.opened_at:
        return round.prize
    # What had rolled in is counted again from earlier rounds, except returned points.
    return round.prize + round.rolled_in - points_left_by(Round.objects.before(round))


def cancel_round(creator: Account, round: Round, reason: str) -> None:
    require_creator(creator, round.pod)
    reason = require_reason(reason, "2.11")
    with lock_round(round) as chain:
        round.rolls_over = points_freed_by_cancelling(round)
        round.phase, round.ended_at, round.cancel_reason = Phase.CANCELLED, chain.now, reason
        round.save()
        chain.record(
            RoundCancelled(round=round.number, reason=reason, rolls_over=round.rolls_over),
            creator.actor,
        )
