"""The beats of a replay: the units of the viewer's timeline."""

from typing import Annotated, Literal

from pydantic import Field

from launchpad.cogolf.holes import Fallback, Shot
from launchpad.cogolf.parts import Count, Ending, HoleNumber, Pair, ParFails, Part, ParTotal, Slot
from launchpad.cogolf.result import KillerTest


class HoleStart(Part):
    kind: Literal["hole_start"] = "hole_start"
    hole: HoleNumber
    spec_key: str
    title: str
    prompt_head: str


class Submission(Part):
    kind: Literal["submission"] = "submission"
    hole: HoleNumber
    slot: Slot
    impl_lines: Count
    impl_chars: Count
    test_count: Count
    note: str
    fallback: Fallback | None


class _Aim(Part):
    """A verdict's first keys. They are a base class so that they come before the shot's."""

    kind: Literal["test_verdict"] = "test_verdict"
    hole: HoleNumber
    slot: Slot
    target_slot: Slot


class Verdict(Shot, _Aim):
    pass


class ParResult(Part):
    kind: Literal["par_result"] = "par_result"
    hole: HoleNumber
    slot: Slot
    par_fails: ParFails
    par_total: ParTotal


class HoleScore(Part):
    kind: Literal["hole_score"] = "hole_score"
    hole: HoleNumber
    score: Pair[int]
    cumulative: Pair[int]


class EpisodeEnd(Part):
    kind: Literal["episode_end"] = "episode_end"
    reason: Ending
    scores: Pair[int]
    killer_test: KillerTest | None


Beat = Annotated[
    HoleStart | Submission | Verdict | ParResult | HoleScore | EpisodeEnd,
    Field(discriminator="kind"),
]
