"""`hotpod race`"""

import io
import logging
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from hotpod.cli.startup import load_site
from hotpod.race.agents.specs import parse_agent
from hotpod.race.base import adopted, require_committed
from hotpod.race.folder import prepare_folder
from launchpad import limits, progress
from launchpad.cli.output import show, wants_json
from launchpad.errors import WrongUsage
from launchpad.gate.runners.images import RUNNER_HELP
from launchpad.git.worktree import Worktree

if TYPE_CHECKING:
    from hotpod.race.models import Race

DataOption = Annotated[
    Path | None, Option(metavar="DIR", file_okay=False, help="Where the races are kept.")
]
JsonOption = Annotated[bool, Option("--json", help="Print only JSON.")]
CrossTestsOption = Annotated[bool, Option(help="Run each entry's new tests on the others.")]
AGENT_HELP = (
    "claude, codex, gemini, aider or mini-swe-agent, perhaps with :MODEL; or NAME=COMMAND,"
    " which gets the task on standard input. Repeatable."
)


def race(
    agents: Annotated[list[str], Option("--agent", metavar="AGENT", help=AGENT_HELP)],
    task: Annotated[str | None, Argument(metavar="[BRIEF]", help="The task.")] = None,
    brief: Annotated[
        Path | None,
        Option(metavar="FILE", exists=True, dir_okay=False, help="The task, in a file."),
    ] = None,
    hidden: Annotated[
        list[Path] | None,
        Option(metavar="PATH", exists=True, help="Test files that no agent gets. Repeatable."),
    ] = None,
    timeout: Annotated[
        float, Option(metavar="SECONDS", min=0.1, max=7 * 24 * 3600, help="For each agent.")
    ] = 1800,
    test: Annotated[
        list[str] | None,
        Option(
            metavar="COMMAND", help="A test command, in place of the project's own. Repeatable."
        ),
    ] = None,
    runner: Annotated[
        str | None, Option(help=f"{RUNNER_HELP} By default `local`, where that works.")
    ] = None,
    from_head: Annotated[
        bool, Option("--from-head", help="Race although some work is not committed.")
    ] = False,
    cross_tests: CrossTestsOption = True,
    data: DataOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run it in a repository. Each agent works in a copy of HEAD, and its change becomes a new
    branch. The project's own tests are the gate. Nothing else in your checkout is changed."""
    wants_json.set(as_json)
    text = _task(task, brief)
    if len(agents) > limits.AGENTS_PER_ACCOUNT:
        raise WrongUsage("wrong_usage", f"A race takes up to {limits.AGENTS_PER_ACCOUNT} agents.")
    checkout = Worktree.containing(Path())
    specs = [parse_agent(agent, checkout.path) for agent in agents]
    scripts = [checkout.path / path for spec in specs for path in spec.own_files]
    named = [*filter(None, [brief, data]), *(hidden or []), *scripts]
    if not from_head:
        require_committed(checkout, named)
    load_races(data, as_json=as_json)
    from hotpod.race.racing import run_race
    from hotpod.race.serving import serve_for_the_pick

    with adopted(checkout, runner, test or []) as base:
        done = run_race(
            base, text, specs, hidden=hidden or [], timeout=timeout, cross_tests=cross_tests
        )
    show_race(done)
    if sys.stdout.isatty() and not (as_json or done.round.ended_at):
        serve_for_the_pick(done, lambda: show_race(done))


def _task(task: str | None, brief: Path | None) -> str:
    if (task is None) == (brief is None):
        raise WrongUsage("wrong_usage", "Give the task once: as BRIEF, or with --brief FILE.")
    with brief.open("rb") if brief else io.BytesIO(os.fsencode(task or "")) as file:
        content = file.read(limits.POD_FILE_BYTES + 1)
    limits.check_size("The task", len(content), limits.POD_FILE_BYTES)
    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise WrongUsage("wrong_usage", "The task is not UTF-8 text.") from None
    if not text.strip() or "\0" in text:
        raise WrongUsage("wrong_usage", "The task is empty, or is not UTF-8 text.")
    return text


def load_races(data: Path | None, *, as_json: bool) -> None:
    """Load the races' site into this process."""
    wants_json.set(as_json)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    load_site(prepare_folder(data), upgrade=True)
    progress.log.addHandler(logging.StreamHandler())
    progress.log.propagate = False


def show_race(race: "Race") -> None:
    from hotpod.race.results import describe, result_of

    result, steps = result_of(race), []
    if result["state"] == "awaits the pick":
        branches = sorted(e["branch"] for e in result["entries"] if e["result"] == "pass")
        steps = [
            f"\nCompare: git diff {' '.join(branches[:2])}",
            f"Or in the browser: hotpod races open {race.number}",
            f"Pick, which names the agents: hotpod races pick LETTER --race {race.number}",
        ]
    if result["state"] == "unfinished":
        steps = [f"\nIf it was cut short, finish it: hotpod races resume {race.number}"]
    show(result, *describe(result), *steps)
