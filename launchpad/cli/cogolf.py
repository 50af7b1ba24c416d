"""Playing a cogolf match on this machine."""

import os
from pathlib import Path
from typing import Annotated

import typer

from launchpad.cli.output import show, tell
from launchpad.cli.replay import summary
from launchpad.cogolf.config import Config, Player
from launchpad.cogolf.deck import DECK, load_deck
from launchpad.cogolf.match.referee import Diagnostics, play_match
from launchpad.cogolf.match.settings import HostConfig
from launchpad.cogolf.parts import MOST_HOLES
from launchpad.cogolf.players import BUILT_IN, built_in
from launchpad.cogolf.players.on_disk import program_at
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.sanitising import REPLACEMENT, clean
from launchpad.cogolf.writing import Address, replay_bytes, result_bytes
from launchpad.errors import Invalid, WrongUsage
from launchpad.gate.runners import open_runner
from launchpad.gate.transcript import LOCAL

LOG_CHARACTERS_SHOWN = 2000

PlayerArgument = Annotated[
    str, typer.Argument(metavar="PLAYER", help=f"A file, a folder, or {' or '.join(BUILT_IN)}.")
]


def play(
    first: PlayerArgument,
    second: PlayerArgument,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Decides the holes. 0, the default, draws one.")
    ] = None,
    holes: Annotated[int | None, typer.Option(min=1, max=MOST_HOLES, help="By default 9.")] = None,
    out: Annotated[
        str | None, typer.Option(metavar="FILE", help="By default cogolf-SEED.json.")
    ] = None,
    runner: Annotated[str, typer.Option(help="`local`, or an image by digest.")] = LOCAL,
) -> None:
    """Players and their functions run in sandboxes, with no network.

    A host may set COGAME_CONFIG_URI, COGAME_RESULTS_URI and COGAME_SAVE_REPLAY_URI.
    """
    players = (first, second)
    programs = [built_in(each) if each in BUILT_IN else program_at(Path(each)) for each in players]
    asked = {"seed": seed, "holes": holes}
    config = _config(players).model_copy(update={k: v for k, v in asked.items() if v is not None})
    results_to, hosts_replay = _address("COGAME_RESULTS_URI"), _address("COGAME_SAVE_REPLAY_URI")
    replay_to = Address(out, "--out") if out else hosts_replay
    _prepare([each for each in (results_to, replay_to) if each], players)
    if not (results_to or hosts_replay):
        open_runner(runner)  # A person is better served by its error than by an empty replay.

    replay, diagnostics = play_match(config, load_deck(), programs, runner)
    replay_to = replay_to or Address(f"cogolf-{replay.seed}.json", "--out")
    try:
        replay_to.write(replay_bytes(replay))
    finally:
        if results_to:
            results_to.write(result_bytes(replay))
    _print_diagnostics(diagnostics, replay)
    show(
        {"replay": str(replay_to), "result": replay.result.as_json()},
        *summary(replay),
        f"The seed was {replay.seed}. The replay is in {replay_to}: "
        "`launchpad replay view` plays it.",
    )


def _address(variable: str) -> Address | None:
    return Address(address, variable) if (address := os.environ.get(variable)) else None


def _prepare(addresses: list[Address], players: tuple[str, str]) -> None:
    taken = {Path(each).resolve(): "a player" for each in players if each not in BUILT_IN}
    for address in addresses:
        address.prepare()
        if not address.url:
            if other := taken.get(path := address.path.resolve()):
                raise WrongUsage(
                    "bad_address",
                    f"{address.source} names {address}, and would overwrite {other}.",
                    remedy="Give it a file of its own.",
                )
            taken[path] = "the result"


def _config(players: tuple[str, str]) -> Config:
    if address := _address("COGAME_CONFIG_URI"):
        try:
            return HostConfig.parse(address.read(), address.source).without_tokens()
        except Invalid as refusal:
            raise WrongUsage("bad_config", refusal.message, remedy=refusal.remedy) from None
    names = [clean(Path(player).resolve().stem) or REPLACEMENT for player in players]
    if names[0] == names[1]:
        names[1] += " (2)"
    named = [Player(name=name) for name in names]
    return Config(players=named, deck=DECK, min_hole_spacing_seconds=0.0)


def _print_diagnostics(diagnostics: Diagnostics, replay: Replay) -> None:
    for slot, name in enumerate(replay.names):
        if log := diagnostics.logs.get(slot, "").rstrip():
            tell(f"The end of what {name} wrote to standard error:\n{log[-LOG_CHARACTERS_SHOWN:]}")
        if complaint := diagnostics.complaints.get(slot):
            count = f"{replay.result.fallbacks[slot]} of {len(replay.holes)} holes"
            tell(f"warning: The baseline played {count} for {name}. {complaint}")
    if fault := diagnostics.fault:
        tell(f"warning: {fault.message} {fault.remedy}".rstrip())
