"""A round's stages from brief to settlement, as its pages draw them."""

from dataclasses import dataclass
from datetime import datetime

from launchpad.rulebook.phases import Phase
from launchpad.rulebook.terms import PickRule
from rounds.models import Round

_STAGES = {
    "Brief": (Phase.BRIEFED,),
    "Build": (Phase.BUILDING,),
    "Reveal": (Phase.REVEALING, Phase.REVEALED),
    "Judge": (Phase.JUDGING, Phase.TIED, Phase.RERUNNING),
    "Pick": (Phase.PICKING, Phase.RANKING_ALONE),
    "Settle": (),
}


@dataclass(frozen=True)
class Stage:
    name: str
    state: str  # done, now or ahead
    verb: str
    at: datetime | None


@dataclass(frozen=True)
class Deadline:
    of: str
    at: datetime


def stages_of(round: Round) -> list[Stage]:
    """Return a round's stages. One that is over shows what happened, not its deadline."""
    happened = {
        "Brief": ("published", round.brief.published_at),
        "Build": ("closed", round.build_deadline),
        "Judge": ("opened", round.judging_opened_at),
        "Settle": ("settled", round.ended_at),
    }
    due = {
        "Brief": happened["Brief"],
        "Build": ("until", round.build_deadline),
        "Reveal": ("by", round.reveal_deadline),
        "Judge": ("by", None if _is_held_open(round) else round.judges_deadline),
        "Pick": ("by", round.pick_deadline),
    }
    state, stages = "ahead" if round.phase == Phase.PLANNED else "done", []
    for name, phases in _STAGES.items():
        if round.phase in phases:
            state = "now"
        elif state == "now":
            state = "ahead"
        verb, at = (happened if state == "done" else due).get(name, ("", None))
        if name != "Pick" or state == "now" or round.pod.pick_rule != PickRule.JUDGES:
            stages.append(Stage(name, state, verb, at))
    return stages


def running_deadline(round: Round) -> Deadline | None:
    match Phase(round.phase):
        case Phase.BUILDING:
            return Deadline("to seal", round.deadlines.build)
        case Phase.REVEALING:
            return Deadline("to reveal", round.deadlines.reveal)
        case Phase.JUDGING if not _is_held_open(round):
            return Deadline("to judge", round.deadlines.judges)
        case Phase.PICKING | Phase.RANKING_ALONE:
            return Deadline("to pick", round.deadlines.pick)
    return None


def _is_held_open(round: Round) -> bool:
    return round.phase == Phase.JUDGING and round.panel.held_open
