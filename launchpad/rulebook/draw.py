"""The draw of judges, which anyone can repeat (rule 4.24)."""

import hashlib
from collections.abc import Collection, Iterable

PANEL = 3
# The draw's beacon, counted from the last one due when the candidates are announced. Strictly
# later, so that nobody knew it when they were fixed.
ROUNDS_AHEAD = 2


def draw_order(
    signature: bytes, round_name: str, pool: Iterable[str], anyone: Iterable[str]
) -> list[str]:
    """Return all candidates in the order drawn, with the pod's pool first."""

    def sort_key(judge: str) -> bytes:
        return hashlib.sha256(signature + f"{round_name}\n{judge}".encode()).digest()

    members = set(pool)
    return sorted(members, key=sort_key) + sorted(set(anyone) - members, key=sort_key)


def drawn_panel(order: Iterable[str], declined: Collection[str]) -> list[str]:
    """Return the judges to seat: the first three in the order drawn who have not declined."""
    return [judge for judge in order if judge not in declined][:PANEL]
