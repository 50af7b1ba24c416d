"""Runs one command in a fresh sandbox, within its limits, and brings back the files it leaves."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO

from launchpad import limits
from launchpad.errors import MachineFault
from launchpad.gate.logs import LogBuffer
from launchpad.gate.sandbox import STDERR, Runner, Sandbox
from launchpad.gate.supervisor import LATE, READY, STARTED, Delivery, did_not_start, supervised
from launchpad.gate.watchdog import Watchdog

END_OF_ARCHIVE = bytes(1024)


@dataclass(frozen=True)
class Job:
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    deliveries: Sequence[Delivery] = ()
    seconds: float = limits.CHECK_SECONDS
    network: bool = False
    keep_from: str = "/out"
    keep: str = "report.json artifacts"
    keep_bytes: int = 64 * limits.MIB
    spare_bytes: int = 0  # Room for files, beyond what a check gets.
    on_output: Callable[[bytes], None] = lambda _: None  # Gets all that the log would cut.


@dataclass(frozen=True)
class Ending:
    log: str
    exit_code: int | None  # None if it did not run to its end.
    reason: str  # The limit that it reached, or why it has no exit code.
    kept: IO[bytes]  # A tar archive.


@contextmanager
def run_job(runner: Runner, job: Job) -> Iterator[Ending]:
    args = ["collect", job.keep_from, job.keep, f"{job.seconds:f}", *job.command]
    log = LogBuffer()
    with TemporaryFile() as answer:
        with supervised(
            runner,
            args,
            job.environment,
            job.deliveries,
            network=job.network,
            spare_bytes=job.spare_bytes,
        ) as sandbox:
            stopped_for = _listen(sandbox, job, log, answer)
            finished = sandbox.wait() == 0 and not stopped_for
            limit = sandbox.limit_reached()
        if finished:
            _require_complete(answer)
        answer.seek(0)
        if answer.readline() != READY:
            raise did_not_start(runner, log.text())
        started = bool(answer.readline())
        last = answer.readline(200)
        if last == LATE:
            yield Ending(log.text(), None, "time_limit", answer)
        elif finished:
            _, exit_code, *reached = last.decode().split()
            yield Ending(log.text(), int(exit_code), limit or next(iter(reached), ""), answer)
        else:
            reason = stopped_for or limit or ("killed" if started else "bad_tree")
            yield Ending(log.text(), None, reason, answer)


def _require_complete(answer: IO[bytes]) -> None:
    answer.seek(max(0, answer.tell() - len(END_OF_ARCHIVE)))
    if answer.read() != END_OF_ARCHIVE:
        raise MachineFault("sandbox_stopped", "The connection to the sandbox was cut.")


def _listen(sandbox: Sandbox, job: Job, log: LogBuffer, answer: IO[bytes]) -> str:
    """Read the sandbox's output until it ends. Return the limit it was killed for, if any."""
    with Watchdog(sandbox) as watchdog:
        for stream, chunk in sandbox.output():
            if stream == STDERR:
                log.write(chunk)
                job.on_output(chunk)
                if log.seen > limits.OUTPUT_BYTES:
                    watchdog.stop_for("output_limit")
            elif answer.tell() > job.keep_bytes:
                watchdog.stop_for("disk_limit")
            else:
                if answer.tell() < len(STARTED) <= answer.tell() + len(chunk):
                    watchdog.allow(job.seconds)
                answer.write(chunk)
    return watchdog.reason
