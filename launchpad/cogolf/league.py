"""The pairings and the table of a round whose entries are players."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from launchpad.cogolf.parts import SLOTS
from launchpad.protocol.replays import LeagueMatch, LeagueRow

T = TypeVar("T")

MOST_MATCHES = 120


def pairings(players: Sequence[T]) -> list[tuple[T, T]]:
    """Pair all with all if that fits. Otherwise pair each with two or more neighbours in a ring."""
    count = len(players)
    if count * (count - 1) <= MOST_MATCHES:
        return [(one, other) for at, one in enumerate(players) for other in players[at + 1 :]]
    reach = max(1, MOST_MATCHES // (2 * count))
    steps = range(1, reach + 1)
    return [(players[at], players[(at + step) % count]) for step in steps for at in range(count)]


def league_table(matches: Iterable[LeagueMatch]) -> list[LeagueRow]:
    """Return the table, ordered by wins and then by margin, like the site's standings."""
    sides: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for match in matches:
        for slot in SLOTS:
            sides[match.players[slot]].append((match.scores[slot], match.fallbacks[slot]))
    rows = [
        LeagueRow(
            name=name,
            played=len(own),
            won=sum(score > 0 for score, _ in own),
            drawn=sum(score == 0 for score, _ in own),
            lost=sum(score < 0 for score, _ in own),
            margin=sum(score for score, _ in own),
            fallbacks=sum(fallbacks for _, fallbacks in own),
        )
        for name, own in sides.items()
    ]
    return sorted(rows, key=lambda row: (-row.won, -row.margin, row.name))
