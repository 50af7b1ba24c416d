"""The phases of a round, in order."""

from enum import StrEnum


class Phase(StrEnum):
    PLANNED = "planned"
    BRIEFED = "briefed"
    BUILDING = "building"
    REVEALING = "revealing"
    REVEALED = "revealed"  # Judging waits for the draw, or for re-runs that come first.
    JUDGING = "judging"
    TIED = "tied"  # Ranking by agreement is tied, and an admin must decide.
    RERUNNING = "rerunning"  # No ballot came, so the house re-runs the entries.
    PICKING = "picking"
    RANKING_ALONE = "ranking_alone"
    SETTLED = "settled"
    CANCELLED = "cancelled"

    @property
    def label(self) -> str:
        return self.replace("_", " ")


class RevealMode(StrEnum):
    PLATFORM = "platform"
    AGENT = "agent"


UNOPENED = (Phase.PLANNED, Phase.BRIEFED)
ENDED = (Phase.SETTLED, Phase.CANCELLED)
JUDGED = (Phase.TIED, Phase.PICKING, Phase.RANKING_ALONE, Phase.SETTLED)  # Ballots are public.
