"""The beats that a match's holes make, in order."""

from collections.abc import Iterator, Sequence

from launchpad.cogolf.beats import (
    Beat,
    EpisodeEnd,
    HoleScore,
    HoleStart,
    ParResult,
    Submission,
    Verdict,
)
from launchpad.cogolf.caps import CAPS, cut
from launchpad.cogolf.holes import Hole, Spec
from launchpad.cogolf.parts import Ending
from launchpad.cogolf.scoring import killer_test, match_score


def beats_of(holes: Sequence[Hole], ending: Ending) -> Iterator[Beat]:
    """Yield the beats. After a harness fault, the caller adds the unfinished hole's start."""
    for hole in holes:
        yield from _beats_of_hole(hole)
    if ending != "harness_fault":
        yield EpisodeEnd(
            reason=ending, scores=match_score(holes), killer_test=killer_test(holes, ending)
        )


def hole_start(number: int, spec: Spec) -> HoleStart:
    head = cut(spec.prompt.replace("\n", " "), CAPS["prompt_head"])
    return HoleStart(hole=number, spec_key=spec.key, title=spec.title, prompt_head=head)


def _beats_of_hole(hole: Hole) -> Iterator[Beat]:
    yield hole_start(hole.hole, hole.spec)
    for seat in hole.seats:
        yield Submission(
            hole=hole.hole,
            slot=seat.slot,
            impl_lines=seat.impl_lines,
            impl_chars=len(seat.impl),
            test_count=len(seat.tests),
            note=seat.note,
            fallback=seat.fallback,
        )
    for seat in hole.seats:
        for shot in seat.tests:
            yield Verdict(hole=hole.hole, slot=seat.slot, target_slot=1 - seat.slot, **dict(shot))
    for seat in hole.seats:
        yield ParResult(
            hole=hole.hole, slot=seat.slot, par_fails=seat.par_fails, par_total=seat.par_total
        )
    yield HoleScore(hole=hole.hole, score=hole.hole_score, cumulative=hole.cumulative)
