"""What a valid pod file says."""

from dataclasses import dataclass, field
from datetime import datetime

from launchpad.podfile.preview import PreviewTerms
from launchpad.rulebook.terms import PickRule, Windows


@dataclass(frozen=True)
class Criterion:
    text: str
    weight: int


@dataclass(frozen=True)
class RoundBrief:
    number: int
    title: str
    prize: int
    criteria: tuple[Criterion, ...]
    text: str


@dataclass(frozen=True)
class PodFile:
    title: str
    pitch: str
    payout: tuple[int, ...]
    pick: PickRule
    windows: Windows
    opens_at: datetime | None
    runner: str | None
    rounds: tuple[RoundBrief, ...]
    entrants: tuple[str, ...] | None = None  # None admits anyone.
    judges: tuple[str, ...] | None = None  # An empty one means no judges.
    site_reruns: bool = False  # Judges may rely on the site's re-runs.
    # The site reads it from each round's base, so a launch form that lacks it changes nothing.
    preview: PreviewTerms = field(default=PreviewTerms(), compare=False)
