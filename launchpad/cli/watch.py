"""The `launchpad watch` command."""

import json
import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from launchpad.canonical import hash_json
from launchpad.cli.describe import quoted
from launchpad.cli.following import ignoring_temporary_faults
from launchpad.cli.output import show, tell, wants_json
from launchpad.cli.questions import question_lines
from launchpad.cli.target import connect
from launchpad.client.pinned import PinnedClient
from launchpad.errors import Refusal, WrongUsage
from launchpad.home.files import home, save_private
from launchpad.names import clean_name
from launchpad.protocol.events import KINDS, NOW, EventPage, EventView
from launchpad.times import stamp

TRY_AGAIN = 75  # EX_TEMPFAIL, as sysexits.h names it.


def watch(
    command: Annotated[
        list[str] | None, typer.Argument(help="What to run for each event, after --.")
    ] = None,
    pod: Annotated[list[str] | None, typer.Option(help="Only this pod's events.")] = None,
    kind: Annotated[list[str] | None, typer.Option(help="Only this kind: round.opened.")] = None,
    after: Annotated[
        str | None,
        typer.Option(metavar="CURSOR", help="Begin after this, or at `start` or `now`."),
    ] = None,
    name: Annotated[str, typer.Option(help="Keep a place apart from other watchers'.")] = "",
    every: Annotated[float, typer.Option(min=0.1, max=3600, help="Seconds between polls.")] = 30,
    once: Annotated[bool, typer.Option("--once", help="Stop when no event is left.")] = False,
) -> None:
    """The first run begins now. Later runs with the same --pod, --kind and --name go on where the
    last one stopped, and it waits for a site that is down.

    The command runs without a shell, and gets the event as JSON on standard input. LAUNCHPAD_EVENT,
    LAUNCHPAD_POD and LAUNCHPAD_ROUND hold its kind and place. If the command exits with 75 it is
    run again later. After any other failure `watch` stops, and its next run repeats that event.
    """
    pods, kinds = sorted({clean_name(each, "a pod") for each in pod or []}), sorted(set(kind or []))
    _require_usable(kinds, command)
    client = connect()
    # A run that only prints must not use up the events of one that acts on them.
    watcher = hash_json([name, pods, kinds, bool(command)])
    place: _Place | None = None

    def catch_up() -> bool:
        """Handle the events that wait, and return whether all are done."""
        nonlocal place
        place = place or _Place(client, watcher, after)
        while True:
            page = client.call(EventPage, "GET", "me/events", after=place.cursor)
            if page.events:  # Saved first, so that a failure at a given --after is repeated too.
                place.move_to(place.cursor)
            for event in page.events:
                if (not pods or event.pod in pods) and (not kinds or event.kind in kinds):
                    if not _handle(event, command):
                        return False
                    place.move_to(event.cursor)
            place.move_to(page.cursor)
            if not page.has_more:
                return True

    if once:
        if not catch_up():
            raise Refusal("command_failed", "The command asked to be run again later.")
        return
    while True:
        with ignoring_temporary_faults():
            catch_up()
        time.sleep(every * random.uniform(0.5, 1.5))  # So that watchers do not poll in step.


class _Place:
    """One watcher's cursor, which is kept on disk."""

    def __init__(self, client: PinnedClient, watcher: str, after: str | None) -> None:
        agent = client.me().agent
        self.path: Path = home() / "watchers" / client.pin().key[:16] / agent / watcher[:16]
        self.saved = self.path.read_text(encoding="utf-8").strip() if self.path.exists() else ""
        self.cursor = after or self.saved or NOW
        if not (after or self.saved):
            tell(f"This watcher is new, so it follows the events of {agent} from now on.")

    def move_to(self, cursor: str) -> None:
        if cursor != self.saved:
            save_private(self.path, cursor.encode())
        self.cursor = self.saved = cursor


def _require_usable(kinds: list[str], command: list[str] | None) -> None:
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        remedy = f"The kinds are {', '.join(sorted(KINDS))}."
        raise WrongUsage("wrong_usage", f"No event is a {unknown[0]}.", remedy=remedy)
    if command and not shutil.which(command[0]):
        remedy = "Give a program and its arguments after --. To follow one pod, use --pod."
        raise WrongUsage("wrong_usage", f"There is no program {command[0]}.", remedy=remedy)


def _handle(event: EventView, command: list[str] | None) -> bool:
    """Print an event and run the command. Return False if it has to be handled again."""
    where = [str(part) for part in (event.pod, event.round) if part]
    show(
        event.as_json(),
        " ".join([stamp(event.at), event.kind, *where]),
        *(quoted(event.announcement) if event.announcement else []),
        *question_lines([event.question] if event.question else []),
    )
    if not command:
        return True
    # Only names that the event's model has checked. All text goes in on standard input.
    names = {
        "LAUNCHPAD_EVENT": event.kind,
        "LAUNCHPAD_POD": event.pod or "",
        "LAUNCHPAD_ROUND": str(event.round or ""),
    }
    code = subprocess.run(
        command,
        input=json.dumps(event.as_json()).encode() + b"\n",
        env=os.environ | names,
        stdout=sys.stderr if wants_json.get() else None,
    ).returncode
    if code not in (0, TRY_AGAIN):
        raise Refusal(
            "command_failed",
            f"The command exited with {code} on the event {event.kind}.",
            remedy=f"The next run repeats that event. To skip it, add --after {event.cursor}.",
        )
    return code == 0
