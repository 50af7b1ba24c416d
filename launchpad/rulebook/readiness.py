"""What a briefed round waits for (rule 2.5)."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from launchpad.times import stamp

MERGE_WAIT = timedelta(hours=24)


@dataclass(frozen=True)
class Readiness:
    brief_window_ends: datetime
    pod_opens_at: datetime | None
    unfinished_round: int | None
    winner_unmerged_since: datetime | None
    has_checks: bool
    check_problems: list[str] | None  # None until the checks on the default branch were tried.

    def awaits_merge(self, now: datetime) -> bool:
        return bool(self.winner_unmerged_since and now < self.winner_unmerged_since + MERGE_WAIT)

    def has_its_base(self, now: datetime) -> bool:
        """Return whether no earlier work is still to come. Until then, earlier checks may fail."""
        return not (self.unfinished_round or self.awaits_merge(now))


def waits_for(round: Readiness, now: datetime) -> list[str]:
    """Return phrases that follow the words "waits for". The round opens when there is none."""
    reasons = []
    if now < round.brief_window_ends:
        reasons.append(f"its brief window to end, at {stamp(round.brief_window_ends)}")
    if round.pod_opens_at and now < round.pod_opens_at:
        reasons.append(f"the pod's opening time, {stamp(round.pod_opens_at)}")
    if round.unfinished_round:
        reasons.append(f"round {round.unfinished_round} to settle")
    if round.winner_unmerged_since and round.awaits_merge(now):
        until = stamp(round.winner_unmerged_since + MERGE_WAIT)
        reasons.append(f"the last winner to be merged or declined, until {until}")
    if not round.has_checks:
        reasons.append("its checks to be pushed to the default branch")
    elif round.check_problems:
        reasons += [f"a push that fixes this: {problem}" for problem in round.check_problems]
    elif round.check_problems is None and round.has_its_base(now):
        reasons.append("the site's trial run of the round's checks")
    return reasons
