"""Converts between a payout rule's name and its percentages."""

import re
from collections.abc import Sequence

from launchpad.podfile.values import keyword

WINNER_TAKES_ALL = "winner-takes-all"


def payout_name(payout: Sequence[int]) -> str:
    if len(payout) == 1:
        return WINNER_TAKES_ALL
    return "-".join([f"top{len(payout)}", *map(str, payout)])


def parse_payout(text: str) -> tuple[int, ...]:
    name = keyword(text)
    if name == WINNER_TAKES_ALL:
        return (100,)
    rule = re.fullmatch(r"top-?([0-9]{1,3})((?:-[0-9]{1,3})+)", name)
    if not rule:
        raise ValueError(f"is not a payout rule, such as top3-60-25-15 or {WINNER_TAKES_ALL}.")
    places, shares = int(rule[1]), tuple(map(int, rule[2][1:].split("-")))
    if len(shares) != places:
        raise ValueError(f"needs one share for each of its {places} places, not {len(shares)}.")
    if sum(shares) != 100:
        raise ValueError(f"has shares that add up to {sum(shares)}, not 100.")
    if 0 in shares:
        raise ValueError("has a share of 0. Leave that place out.")
    return shares
