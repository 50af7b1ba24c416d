"""Whether each hole agrees with itself, and with the holes before it."""

from collections.abc import Iterator

from launchpad.cogolf.differences import Difference, differences
from launchpad.cogolf.holes import Seat, Shot
from launchpad.cogolf.parts import PAR_CASES
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.scoring import hole_score, match_score

BY_POSITION = "its position makes"


def hole_faults(replay: Replay) -> Iterator[Difference]:
    for index, hole in enumerate(replay.holes):
        place = f"holes[{index}]"
        yield from differences(f"{place}.hole", hole.hole, index + 1, BY_POSITION)
        for slot, seat in enumerate(hole.seats):
            at = f"{place}.seats[{slot}]"
            yield from differences(f"{at}.slot", seat.slot, slot, BY_POSITION)
            yield from _seat_faults(at, seat, replay.config.max_tests_per_hole)
            for idx, shot in enumerate(seat.tests):
                yield from _shot_faults(f"{at}.tests[{idx}]", shot, idx, hole.seats[1 - slot])
        score, total = hole_score(hole.seats), match_score(replay.holes[: index + 1])
        yield from differences(f"{place}.hole_score", hole.hole_score, score, "the seats make")
        yield from differences(f"{place}.cumulative", hole.cumulative, total, "the holes make")


def _seat_faults(place: str, seat: Seat, most_tests: int) -> Iterator[Difference]:
    lines, broken = len(seat.impl.splitlines()), seat.broken_reason is not None
    yield from differences(f"{place}.impl_lines", seat.impl_lines, lines, "the program makes")
    yield from differences(f"{place}.broken", seat.broken, broken, "broken_reason makes")
    if seat.broken and seat.par_fails != PAR_CASES:
        yield Difference(f"{place}.par_fails", f"a broken program fails all {PAR_CASES} par cases")
    if len(seat.tests) > most_tests:
        yield Difference(f"{place}.tests", f"config.max_tests_per_hole allows only {most_tests}")


def _shot_faults(place: str, shot: Shot, idx: int, target: Seat) -> Iterator[Difference]:
    legal = shot.legal_reason is None
    yield from differences(f"{place}.idx", shot.idx, idx, BY_POSITION)
    yield from differences(f"{place}.legal", shot.legal, legal, "legal_reason makes")
    if legal == (shot.outcome == "illegal"):
        kind = "legal" if legal else "illegal"
        yield Difference(f"{place}.outcome", f'it is "{shot.outcome}", but the test is {kind}')
    if not legal and shot.observed:
        yield Difference(f"{place}.observed", "an illegal test is not fired, so observes nothing")
    if not isinstance(shot.args, list) and shot.legal_reason != "not_json":
        yield Difference(f"{place}.args", "they are not an array, so legal_reason must be not_json")
    if target.broken and shot.outcome == "held":
        yield Difference(f"{place}.outcome", "a broken program holds against no test")
