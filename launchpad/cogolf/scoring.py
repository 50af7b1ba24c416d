"""Scores, tallies and the killer test, from the holes alone."""

from collections.abc import Callable, Sequence
from typing import Any

from launchpad.cogolf.holes import Hole, Seat
from launchpad.cogolf.parts import SLOTS, Ending
from launchpad.cogolf.result import FallbackCauses, KillerTest


def hole_score(seats: Sequence[Seat]) -> list[int]:
    first, second = (len(seat.shots("breach")) - seat.par_fails for seat in seats)
    return [first - second, second - first]


def match_score(holes: Sequence[Hole]) -> list[int]:
    return [sum(hole_score(hole.seats)[slot] for hole in holes) for slot in SLOTS]


def killer_test(holes: Sequence[Hole], ending: Ending) -> KillerTest | None:
    """Return the winner's first breach on its best hole, among the holes where it breached."""
    scores = match_score(holes)
    if ending == "harness_fault" or not any(scores):
        return None
    winner = scores.index(max(scores))
    breached = [hole for hole in holes if hole.seats[winner].shots("breach")]
    if not breached:
        return None
    best = max(breached, key=lambda hole: hole_score(hole.seats)[winner])  # The first, on a tie.
    shot = best.seats[winner].shots("breach")[0]
    return KillerTest(
        hole=best.hole, slot=winner, target_slot=1 - winner, name=shot.name, why=shot.why
    )


def tallies(holes: Sequence[Hole]) -> dict[str, Any]:
    """Return the fields of a result that are counted from the holes."""

    def by_seat(count: Callable[[Seat], int]) -> list[int]:
        return [sum(count(hole.seats[slot]) for hole in holes) for slot in SLOTS]

    breaches = by_seat(lambda seat: len(seat.shots("breach")))
    return {
        "scores": match_score(holes),
        "hole_scores": [[hole_score(hole.seats)[slot] for hole in holes] for slot in SLOTS],
        "breaches": breaches,
        "breaches_taken": breaches[::-1],
        "par_fails": by_seat(lambda seat: seat.par_fails),
        "tests_fired": by_seat(lambda seat: sum(shot.legal for shot in seat.tests)),
        "illegal_tests": by_seat(lambda seat: len(seat.shots("illegal"))),
        "holes_played": len(holes),
        "fallbacks": by_seat(lambda seat: seat.fallback is not None),
        "fallback_causes": [_fallback_causes(holes, slot) for slot in SLOTS],
    }


def _fallback_causes(holes: Sequence[Hole], slot: int) -> dict[str, int]:
    causes = [fallback.cause for hole in holes if (fallback := hole.seats[slot].fallback)]
    return {cause: sum(each == cause for each in causes) for cause in FallbackCauses.model_fields}
