"""Whether a replay's beats and result follow from its holes."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

from launchpad.cogolf.beats import HoleStart
from launchpad.cogolf.caps import CAPS, cut
from launchpad.cogolf.differences import Difference, differences
from launchpad.cogolf.hole_checks import hole_faults
from launchpad.cogolf.parts import SLOTS, Part
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.scoring import killer_test, tallies
from launchpad.cogolf.stream import beats_of

BY_HOLES = "the holes make"


def first_disagreement(replay: Replay) -> Difference | None:
    checks = (hole_faults, _ending_faults, _beat_faults, _result_faults)
    return next(chain.from_iterable(check(replay) for check in checks), None)


def _ending_faults(replay: Replay) -> Iterator[Difference]:
    played, planned, ending = len(replay.holes), replay.config.holes, replay.result.reason
    if played > planned:
        yield Difference("holes", f"there are {played}, but config.holes is {planned}")
    if (played == planned) != (ending == "complete"):
        yield Difference(
            "result.reason", f'it is "{ending}", but {played} of {planned} holes were played'
        )


def _beat_faults(replay: Replay) -> Iterator[Difference]:
    stated, due = replay.events, list(beats_of(replay.holes, replay.result.reason))
    if replay.result.reason == "harness_fault":
        due.append(_unfinished_hole(replay))
    for index, (one, other) in enumerate(zip(stated, due, strict=False)):
        yield from differences(f"events[{index}].kind", one.kind, other.kind, BY_HOLES)
        yield from differences(f"events[{index}]", _capped(one), _capped(other), BY_HOLES)
    if len(stated) < len(due):
        yield Difference(f"events[{len(stated)}]", f"its {due[len(stated)].kind} beat is missing")
    if len(stated) > len(due):
        yield Difference(f"events[{len(due)}]", "it comes after the match's last beat")


def _unfinished_hole(replay: Replay) -> HoleStart:
    """Return the expected start of the unfinished hole. Only its number can be checked."""
    number, last = len(replay.holes) + 1, replay.events[-1] if replay.events else None
    if isinstance(last, HoleStart):
        return last.model_copy(update={"hole": number})
    return HoleStart(hole=number, spec_key="", title="", prompt_head="")


def _capped(beat: Part) -> dict[str, Any]:
    """Return a beat's fields with each text cut to its cap, as only one copy may be cut."""
    return {
        key: cut(value, CAPS[key]) if key in CAPS else value
        for key, value in beat.model_dump().items()
    }


def _result_faults(replay: Replay) -> Iterator[Difference]:
    stated = replay.result.model_dump()
    for key in ("names", "aliases", "seed", "deck_version"):
        yield from differences(f"result.{key}", stated[key], getattr(replay, key), f"`{key}` makes")
    due = tallies(replay.holes)
    if replay.result.reason == "harness_fault":
        _allow_unfinished_fallbacks(stated, due)
    killer = killer_test(replay.holes, replay.result.reason)
    due["killer_test"] = killer and killer.model_dump()
    for key, value in due.items():
        yield from differences(f"result.{key}", stated[key], value, BY_HOLES)


def _allow_unfinished_fallbacks(stated: dict[str, Any], due: dict[str, Any]) -> None:
    """Allow each seat one more fallback, on the hole that the fault interrupted."""
    for slot in SLOTS:
        counted, claimed = due["fallback_causes"][slot], stated["fallback_causes"][slot]
        if any(claimed == counted | {cause: count + 1} for cause, count in counted.items()):
            due["fallback_causes"][slot] = claimed
            due["fallbacks"][slot] += 1
