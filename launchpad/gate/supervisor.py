"""Starts inside/supervise.sh in a sandbox, and sends it files and input."""

import os
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from launchpad.errors import MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.sandbox import CPUS, Runner, Sandbox, inside_file
from launchpad.limits import MIB

AS_ENTRY = "/launchpad/bin/as-entry"
READY = b"ready\n"
STARTED = READY + b"started\n"
LATE = b"late\n"

ENVIRONMENT = {
    "LAUNCHPAD_SANDBOXED": "1",
    "HOME": "/tmp",
    "CI": "1",
    "npm_config_cache": "/tmp/npm",
    "PYTHONNOUSERSITE": "1",  # The entry can write to HOME.
}
TOOLS_ENVIRONMENT = {
    "NODE_OPTIONS": "--require /launchpad/preload.cjs",
    "PYTHONPATH": "/tools/.python-packages",
}
KIT = ["preload.cjs", "python/isolate.py", "python/sitecustomize.py"]

_places_taken: set[int] = set()
_choosing = threading.Lock()


@dataclass(frozen=True)
class Delivery:
    """An archive to unpack in the sandbox. What the entry chose is unpacked with its rights."""

    archive: Path | bytes
    folder: str
    as_entry: bool = False
    keep_times: bool = False  # Build tools compare them, to know what is up to date.

    @property
    def size(self) -> int:
        return len(self.archive) if isinstance(self.archive, bytes) else self.archive.stat().st_size

    def pieces(self) -> Iterator[bytes]:
        times = "kept" if self.keep_times else "now"
        yield f"{self.size} {self.folder} {times} {AS_ENTRY if self.as_entry else ''}\n".encode()
        if isinstance(self.archive, bytes):
            yield self.archive
            return
        with self.archive.open("rb") as file:
            yield from iter(lambda: file.read(MIB), b"")


@contextmanager
def supervised(
    runner: Runner,
    args: list[str],
    environment: dict[str, str],
    deliveries: Sequence[Delivery],
    *,
    network: bool = False,
    typed: Iterable[bytes] = (),
    spare_bytes: int = 0,
) -> Iterator[Sandbox]:
    """Start the supervisor, and feed it the files and then `typed`, the command's input."""
    kit = archive_of([*runner.kit(), *(Member(name, inside_file(name)) for name in KIT)])
    script = ["sh", "-c", inside_file("supervise.sh").decode(), "supervise"]
    files = spare_bytes + sum(delivery.size for delivery in deliveries)
    with (
        _place() as place,
        runner.start(
            [*script, str(CPUS), str(place), *args],
            ENVIRONMENT | environment,
            network=network,
            files=files,
        ) as sandbox,
    ):
        pieces = _input_pieces([Delivery(kit, "/launchpad"), *deliveries], typed)
        threading.Thread(target=_feed, args=(sandbox, pieces), daemon=True).start()
        yield sandbox


@contextmanager
def _place() -> Iterator[int]:
    """Choose a sandbox's CPUs: the first free in this process, from a start of its own."""
    with _choosing:
        place = next(each for each in count(os.getpid()) if each not in _places_taken)
        _places_taken.add(place)
    try:
        yield place
    finally:
        with _choosing:
            _places_taken.remove(place)


def _input_pieces(deliveries: list[Delivery], typed: Iterable[bytes]) -> Iterator[bytes]:
    for delivery in deliveries:
        yield from delivery.pieces()
    yield b"run\n"
    for piece in typed:
        yield b"%d\n%b" % (len(piece), piece)
    yield b"0\n"


def _feed(sandbox: Sandbox, pieces: Iterator[bytes]) -> None:
    with suppress(OSError):  # A sandbox that has ended says why in its output.
        for piece in pieces:
            sandbox.send(piece)


def did_not_start(runner: Runner, log: str) -> MachineFault:
    return MachineFault(
        "sandbox_failed",
        f"The runner {runner.name} cannot start a sandbox: {log.strip()[-500:] or 'no answer'}",
        remedy="A runner needs sh, GNU tar, coreutils and util-linux.",
    )
