"""Checking, watching and uploading cogolf replays."""

import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from launchpad.cli.output import show, tell
from launchpad.cli.target import connect
from launchpad.cogolf.caps import cut
from launchpad.cogolf.reading import read_replay_file
from launchpad.cogolf.replay import Replay
from launchpad.cogolf.viewer_server import ViewerServer
from launchpad.errors import MachineFault, WrongUsage
from launchpad.protocol.replays import ReplayView

ReplayFile = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, help="A replay, gzipped or not.")
]

NAME_CHARACTERS = 60
ENDINGS = {
    "complete": "",
    "deadline": " Time ran out.",
    "harness_fault": " A harness fault stopped the match.",
}


def check(file: ReplayFile) -> None:
    """It rebuilds the beats, scores, tallies and killer test from the holes."""
    replay = read_replay_file(file).replay
    show(
        {
            "game_version": replay.game_version,
            "beats": len(replay.events),
            "result": replay.result.as_json(),
        },
        f"{file} agrees with its holes, in every beat and tally.",
        *summary(replay),
    )


def view(
    file: ReplayFile,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the address in your browser.")] = True,
) -> None:
    """It checks the replay, and serves it to this machine until you press Ctrl-C."""
    content = read_replay_file(file).content
    try:
        server = ViewerServer(content, port)
    except OSError as error:
        raise MachineFault(
            "port_unavailable",
            f"Port {port} cannot be used: {error.strerror}.",
            remedy="Leave out --port, to take a free one.",
        ) from None
    with server, suppress(KeyboardInterrupt):
        show({"url": server.url}, server.url)
        tell("Press Ctrl-C to stop.")
        if browser:  # Some browsers do not return until they close.
            Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.serve_forever()


def upload(
    file: ReplayFile,
    pod: Annotated[str | None, typer.Option(help="With --round: attach it to a round.")] = None,
    round: Annotated[int | None, typer.Option(min=1, help="The round's number.")] = None,
) -> None:
    """The replay becomes public, with your name as its sender."""
    if (pod is None) != (round is None):
        raise WrongUsage("wrong_usage", "Give both --pod and --round, or neither.")
    replay, content = read_replay_file(file)
    query = {"pod": pod, "round": round} if round else {}
    kept = connect().call(ReplayView, "POST", "replays", content, **query)
    show(kept.as_json(), *summary(replay), kept.url)


def summary(replay: Replay) -> list[str]:
    result = replay.result
    sides = ", ".join(
        f"{cut(name, NAME_CHARACTERS)} {score:+}" if score else f"{cut(name, NAME_CHARACTERS)} 0"
        for name, score in zip(result.names, result.scores, strict=True)
    )
    holes = f"{result.holes_played} of {replay.config.holes}"
    lines = [f"{sides}. Holes played: {holes}.{ENDINGS[result.reason]}"]
    if killer := result.killer_test:
        lines.append(f"Killer test, on hole {killer.hole}: {cut(killer.name, NAME_CHARACTERS)}")
    return lines
