"""Runs an entry's product in the runner, for a judge to try."""

import codecs
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from launchpad.errors import Invalid, Refusal, WrongUsage
from launchpad.gate.checks import read_checks, rounds_with_checks
from launchpad.gate.environments.setup import set_up
from launchpad.gate.forwarding import forward_port
from launchpad.gate.logs import REASONS, LogBuffer
from launchpad.gate.runners import Runner, local_sandbox_fault
from launchpad.gate.sandbox import STDERR, STDOUT, Sandbox
from launchpad.gate.staging import Stage
from launchpad.gate.suite.spec import Suite
from launchpad.gate.supervisor import AS_ENTRY, READY, STARTED, Delivery, did_not_start, supervised
from launchpad.gate.transcript import LOCAL
from launchpad.gate.watchdog import Watchdog
from launchpad.git.repo import Repo
from launchpad.limits import KIB
from launchpad.text import printable

ENVIRONMENT = {"NO_COLOR": "1", "TERM": "dumb", "PYTHONUNBUFFERED": "1"}
# As an adopted suite finds the entry.
OWN_PROGRAMS = (
    "PATH=/work/node_modules/.bin:/work/.python-packages/bin:$PATH;"
    " PYTHONPATH=$PYTHONPATH:/work/src; "
)


class Product(NamedTuple):
    runner: Runner
    deliveries: list[Delivery]
    prelude: str  # The shell lines that put a command in its environment.


def stage_product(repo: Repo, base: str, commit: str, runner: Runner, folder: Path) -> Product:
    """Prepare an entry's own files, with the dependencies that its checks would have."""
    if runner.name == LOCAL and (fault := local_sandbox_fault()):
        raise fault
    if suite := _latest_suite(repo, base):
        setup = set_up(repo, base, commit, runner, suite, folder)
        tree = setup.sides.as_committed(setup.sides.entry)
        return Product(setup.runner, setup.deliveries(tree), setup.prelude)
    return Product(runner, Stage(repo, base, commit, runner, folder).deliveries(), OWN_PROGRAMS)


def as_product(command: list[str], prelude: str = OWN_PROGRAMS) -> list[str]:
    """Return the supervisor's arguments to run `command` as the entry, on our streams."""
    return ["attach", AS_ENTRY, "/bin/sh", "-c", f'{prelude}exec "$@"', "product", *command]


def run_product(
    repo: Repo,
    *,
    base: str,
    commit: str,
    runner: Runner,
    command: list[str],
    port: int | None = None,
    on_listening: Callable[[str], None] | None = None,
) -> int:
    """Returns the command's exit code. `on_listening` gets a URL once `port` accepts callers."""
    if not command or not (port is None or 0 < port < 2**16):
        raise WrongUsage("wrong_usage", "Give a command to run. A port is from 1 to 65535.")
    runner.require(command[0])
    environment = ENVIRONMENT | ({"PORT": str(port)} if port else {})
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="launchpad-gate-")))
        base, commit = repo.resolve(base), repo.resolve(commit)
        runner, files, prelude = stage_product(repo, base, commit, runner, folder)
        args = as_product(command, prelude)
        sandbox = stack.enter_context(supervised(runner, args, environment, files, typed=_typed()))
        watchdog = stack.enter_context(Watchdog(sandbox))
        output = _once_started(runner, sandbox)
        watchdog.allow(math.inf)
        if port:
            stack.enter_context(forward_port(sandbox, port, on_listening or (lambda _: None)))
        _show(output)
        exit_code = sandbox.wait()
        if reason := watchdog.reason or sandbox.limit_reached():
            raise Refusal(reason, f"The product was stopped: {REASONS[reason]}.")
        return exit_code


def _latest_suite(repo: Repo, base: str) -> Suite | None:
    rounds = rounds_with_checks(repo, base)
    checks = read_checks(repo, base, rounds[-1]) if rounds else []
    return next((check.suite for check in reversed(checks) if check.suite), None)


def _typed() -> Iterator[bytes]:
    # Unbuffered: Python cannot exit while a thread holds the buffer's lock.
    source = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
    yield from iter(lambda: source.read(64 * KIB) or b"", b"")


def _once_started(runner: Runner, sandbox: Sandbox) -> Iterator[tuple[int, bytes]]:
    """Waits for the command to start, and returns its output."""
    output, said, log = sandbox.output(), b"", LogBuffer()
    for stream, chunk in output:
        if stream == STDERR:
            log.write(chunk)
        elif (said := said + chunk).startswith(STARTED):
            return chain([(STDOUT, said[len(STARTED) :]), (STDERR, log.text().encode())], output)
    if not said.startswith(READY):
        raise did_not_start(runner, log.text())
    raise Invalid("bad_tree", f"The entry's files cannot be unpacked: {log.text()[-500:]}")


def _show(output: Iterator[tuple[int, bytes]]) -> None:
    screens = {STDOUT: sys.stdout, STDERR: sys.stderr}
    decoders = {stream: codecs.getincrementaldecoder("utf-8")("replace") for stream in screens}
    for stream, chunk in output:
        screens[stream].write(printable(decoders[stream].decode(chunk)))
        screens[stream].flush()
