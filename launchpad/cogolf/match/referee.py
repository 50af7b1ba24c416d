"""A match, from the draw of its holes to its replay.

It has five sandboxes, which share nothing: two players, their two functions, and the reference.
Expected values are compared here, outside all of them.
"""

import secrets
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, field

from launchpad.cogolf.config import Config
from launchpad.cogolf.deck import Deck, Task
from launchpad.cogolf.holes import Hole
from launchpad.cogolf.match.asking import take_turn
from launchpad.cogolf.match.channel import open_channel
from launchpad.cogolf.match.functions import START_SECONDS, Functions
from launchpad.cogolf.match.observations import ALIASES, observation
from launchpad.cogolf.match.resolving import resolve_hole
from launchpad.cogolf.parts import SLOTS, Ending
from launchpad.cogolf.players import Program
from launchpad.cogolf.replay import FORMAT, VERSION, Replay
from launchpad.cogolf.result import Result
from launchpad.cogolf.sanitising import REPLACEMENT, clean
from launchpad.cogolf.scoring import hole_score, killer_test, match_score, tallies
from launchpad.cogolf.stream import beats_of, hole_start
from launchpad.cogolf.writing import renamed
from launchpad.errors import MachineFault
from launchpad.gate.runners import open_runner

GAME_VERSION, PROTOCOL = "GV01", "cogame.cogolf.v1"


@dataclass
class Diagnostics:
    """Notes that help to fix a player or a machine. They are not part of the replay."""

    fault: MachineFault | None = None
    complaints: dict[int, str] = field(default_factory=dict)  # By slot: its first fallback.
    logs: dict[int, str] = field(default_factory=dict)  # By slot: its standard error.


def play_match(
    config: Config, deck: Deck, players: Sequence[Program], runner: str
) -> tuple[Replay, Diagnostics]:
    """Play a match. It ends with a replay, whatever the players or the machine do."""
    started, seed = time.monotonic(), config.seed or 1 + secrets.randbelow(2**32 - 1)
    tasks, diagnostics = deck.draw(seed, config.holes), Diagnostics()
    holes: list[Hole] = []
    try:
        _play(config, _in_time(config, tasks, started), players, runner, holes, diagnostics)
    except MachineFault as fault:
        diagnostics.fault = fault
    except OSError as error:
        diagnostics.fault = MachineFault("system_error", str(error))

    ending: Ending = "complete"
    if len(holes) < len(tasks):
        ending = "harness_fault" if diagnostics.fault else "deadline"
    events = list(beats_of(holes, ending))
    if ending == "harness_fault":
        events.append(hole_start(len(holes) + 1, tasks[len(holes)].spec))
    shared = {"names": ALIASES, "aliases": ALIASES, "seed": seed, "deck_version": deck.version}
    result = {
        "reason": ending,
        "wall_clock_seconds": round(time.monotonic() - started, 3),
        "killer_test": killer_test(holes, ending),
    }
    replay = Replay.model_validate(
        shared
        | {"format": FORMAT, "version": VERSION, "game_version": GAME_VERSION, "protocol": PROTOCOL}
        | {"config": config, "deck": deck.name, "holes": holes, "events": events}
        | {"result": Result.model_validate(shared | tallies(holes) | result)}
    )
    return renamed(
        replay, [clean(each.name) or REPLACEMENT for each in config.players]
    ), diagnostics


def _in_time(config: Config, tasks: list[Task], started: float) -> Iterator[Task]:
    """Yield each task when it is due, for as long as there is time for another hole."""
    latest = started + config.wall_clock_budget_seconds - config.hole_reserve_seconds
    due = started
    for task in tasks:
        if max(due, time.monotonic()) > latest:
            return
        time.sleep(max(0, due - time.monotonic()))
        due = time.monotonic() + config.min_hole_spacing_seconds
        yield task


def _play(
    config: Config,
    tasks: Iterator[Task],
    programs: Sequence[Program],
    runner_name: str,
    holes: list[Hole],
    diagnostics: Diagnostics,
) -> None:
    """Play the holes. Each is added to `holes` as it ends, so that a fault loses none."""
    runner = open_runner(runner_name)
    # The pool is left last: ending the sandboxes is what frees its threads after Ctrl-C.
    with ThreadPoolExecutor(len(SLOTS)) as pool, ExitStack() as stack:
        players = [stack.enter_context(open_channel(runner, each)) for each in programs]
        reference, *functions = (stack.enter_context(Functions(runner)) for _ in range(3))
        for player in players:
            player.await_start(max(START_SECONDS, config.player_connect_timeout_seconds))
        for task in tasks:
            views = [observation(config, holes, task.spec, slot) for slot in SLOTS]
            turns = list(pool.map(take_turn, players, views, [config] * len(SLOTS)))
            seats = resolve_hole(config, task, turns, reference, functions)
            score, before = hole_score(seats), match_score(holes)
            total = [before[slot] + score[slot] for slot in SLOTS]
            number = len(holes) + 1
            holes.append(
                Hole(hole=number, spec=task.spec, seats=seats, hole_score=score, cumulative=total)
            )
            for slot, turn in enumerate(turns):
                if turn.fallback:
                    diagnostics.complaints.setdefault(slot, f"Hole {number}: {turn.complaint}")
    diagnostics.logs = {slot: player.log.text() for slot, player in enumerate(players)}
