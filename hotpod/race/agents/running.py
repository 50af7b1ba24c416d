"""Runs one agent in its copy, until it ends, runs out of time or is stopped."""

import os
import re
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import Literal

from hotpod.race.agents import reports
from hotpod.race.agents.copies import Copy
from hotpod.race.agents.presets import Launch, Request
from hotpod.race.agents.sandbox import can_be_hidden
from hotpod.race.agents.specs import AgentSpec

Ending = Literal["finished", "crashed", "timeout", "stopped"]

REAPER = Path(__file__).with_name("reaper.py")
POLL_SECONDS = 0.02
DETAIL_CHARACTERS = 300
STOPPED = "The race was stopped."
PRIVATE_PREFIXES = ("GIT_", "HOTPOD_", "LAUNCHPAD_", "DJANGO_", "DIRENV_")
# These tell tools where a project is, so they must not lead to the user's checkout.
LOCATIONS = {"PATH", "PYTHONPATH", "NODE_PATH", "OLDPWD", "VIRTUAL_ENV", "CONDA_PREFIX", "_"}
LOCATIONS |= {"UV_PROJECT", "UV_PROJECT_ENVIRONMENT", "CARGO_TARGET_DIR", "GOWORK", "INIT_CWD"}
HOMES = {"HOME", "GEMINI_CLI_HOME"}  # A sandboxed agent must find its settings.
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


@dataclass(frozen=True)
class AgentRun:
    ending: Ending
    detail: str
    seconds: float
    tokens: int | None = None
    cost_usd: float | None = None


def run_agent(
    spec: AgentSpec,
    task: str,
    copy: Copy,
    logs: Path,
    *,
    timeout: float,
    stop: threading.Event,
    private: Sequence[Path] = (),
) -> AgentRun:
    """Run the agent, with its output in `logs`/agent.log. None of its processes is left after.

    Where its sandbox allows, it cannot read the checkout, other copies or the `private` paths."""
    logs.mkdir(parents=True, exist_ok=True)
    for path in spec.own_files:
        copy.lend(spec.checkout / path, path)
    log, preset = logs / reports.LOG, spec.preset
    private = [*private, spec.checkout]
    environment = _environment(copy, private)
    search_path = os.pathsep.join([*map(str, copy.programs), environment["PATH"]])
    launch = Launch([spec.program, "-c", spec.command], task, {"PATH": search_path})
    if preset:
        # The heading keeps a task that starts with / or ! from being read as a command.
        prompt = f"Your task:\n\n{task.strip()}\n\n{copy.instructions}\n"
        toolchains = [link.resolve() for link in copy.root.glob("machine/bin/*")]
        homes = [Path(environment[name]) for name in HOMES & environment.keys()]
        needed = [Path(spec.program), *toolchains, *homes]
        hidden = can_be_hidden([*private, Path(gettempdir())], needed)
        request = Request(
            spec.program, spec.model, prompt, copy, logs.absolute(), search_path, hidden
        )
        launch = preset.launch(request)
    started = time.monotonic()

    def interruption() -> tuple[Ending, str] | None:
        if stop.is_set():
            return "stopped", STOPPED
        if time.monotonic() - started >= timeout:
            return "timeout", f"It did not finish in {timeout:g} seconds."
        if preset and preset.waits_after and preset.waits_after in _first_lines(log):
            return "crashed", preset.waits_after
        return None

    with _started(launch, environment, copy.path, log) as process:
        while (code := process.poll()) is None and not (interrupted := interruption()):
            time.sleep(POLL_SECONDS)
    seconds = time.monotonic() - started
    report = preset.read(logs) if preset else reports.Report()
    ending, detail = interrupted if code is None and interrupted else _outcome(code, report, log)
    return AgentRun(ending, _one_line(detail), seconds, report.tokens, report.cost_usd)


def _outcome(code: int | None, report: reports.Report, log: Path) -> tuple[Ending, str]:
    if not code:
        return ("crashed", report.error) if report.error else ("finished", "It exited with code 0.")
    reported = "" if report.error == reports.NO_RESULT else report.error
    return "crashed", f"It exited with code {code}. {reported or reports.last_words(log)}"


def _first_lines(log: Path) -> list[str]:
    with log.open(encoding="utf-8", errors="replace") as file:
        return file.read(2000).splitlines()


def _one_line(text: str) -> str:
    plain = "".join(each if each.isprintable() else " " for each in _COLOUR.sub("", text[:5000]))
    return " ".join(plain.split())[:DETAIL_CHARACTERS]


def _environment(copy: Copy, private: Sequence[Path]) -> dict[str, str]:
    """Return the user's variables, without those that lead to the private paths."""
    private = [each.resolve() for each in private]
    found = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(PRIVATE_PREFIXES) and (name in HOMES or Path(value) not in private)
    }
    for name in LOCATIONS & found.keys():
        places = found.pop(name).split(os.pathsep)
        if outside := [each for each in places if not _is_inside(Path(each), private)]:
            found[name] = os.pathsep.join(outside)
    return {"PATH": os.defpath} | found | copy.variables | {"PWD": str(copy.path)}


def _is_inside(path: Path, folders: Sequence[Path]) -> bool:
    forms = (path, path.resolve()) if path.is_absolute() else ()
    return any(form.is_relative_to(folder) for form in forms for folder in folders)


@contextmanager
def _started(
    launch: Launch, environment: dict[str, str], folder: Path, log: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """Start the agent under the reaper. All of its processes have ended when the context has."""
    # A file, unlike a pipe, takes a task of any size whether or not the agent reads it.
    with log.open("wb") as output, TemporaryFile() as task:
        task.write(launch.stdin.encode(errors="surrogateescape"))
        task.seek(0)
        reading, writing = os.pipe()
        with os.fdopen(reading), os.fdopen(writing, "w") as lifeline:
            process = subprocess.Popen(
                [sys.executable, "-I", "-S", REAPER, str(reading), *launch.command],
                cwd=folder,
                env=environment | launch.variables,
                stdin=task,
                stdout=output,
                stderr=output,
                pass_fds=[reading],
                start_new_session=True,
            )
            try:
                yield process
            finally:
                lifeline.close()
                process.wait()
