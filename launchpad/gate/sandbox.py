"""What the gate asks of a runner, and the layout that every runner gives."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

from launchpad.gate.archives import Member
from launchpad.limits import MIB

STDOUT, STDERR = 1, 2
ENTRY_ID = 1000
CPUS = 2
MEMORY_BYTES = 2048 * MIB
PROCESSES = 512
SHARED_MEMORY_BYTES = 256 * MIB


class Folder(NamedTuple):
    path: str
    size: int
    mode: int


def folders(files: int) -> list[Folder]:
    """List the writable folders, all in memory, with room for `files` delivered bytes."""
    return [
        Folder("/work", 1024 * MIB + files, 0o777),
        Folder("/work/.launchpad", 512 * MIB, 0o755),  # A mount point cannot be renamed away.
        Folder("/tools", 1024 * MIB, 0o755),
        Folder("/deps", 1024 * MIB + files, 0o777),  # An adopted suite's environment.
        Folder("/launchpad", 1 * MIB, 0o755),
        Folder("/tmp", 512 * MIB, 0o1777),
        Folder("/out", 16 * MIB, 0o700),
        Folder("/out/artifacts", 16 * MIB, 0o700),  # Apart, so that they cannot crowd out a report.
    ]


def inside_file(name: str) -> bytes:
    # Read as text, which undoes the line endings of a checkout on Windows.
    return (Path(__file__).parent / "inside" / name).read_text(encoding="utf-8").encode()


class Process(Protocol):
    def send(self, content: bytes) -> None:
        """Write to its standard input. Raises OSError once it has ended."""

    def output(self) -> Iterator[tuple[int, bytes]]:
        """Yield pieces of STDOUT and STDERR as they come, until the process ends."""

    def kill(self) -> None: ...


class Sandbox(Process, Protocol):
    def wait(self) -> int:
        """Return the exit code. Raise MachineFault if something outside ended the process."""

    def limit_reached(self) -> str:
        """Name the limit that it or one of its processes was killed for. Called after `wait`."""

    def join_network(self, command: list[str]) -> AbstractContextManager[Process]:
        """Run one of our own commands where it can reach the sandbox's loopback."""


class Runner(Protocol):
    name: str

    def require(self, program: str) -> None:
        """Raises MachineFault if the runner lacks `program` only on this machine."""

    def lacking(self, programs: Iterable[str]) -> set[str]:
        """Return those of the programs that the runner lacks only on this machine."""

    def lending(self, toolchains: Mapping[str, str]) -> "Runner":
        """Return this runner with these programs, each in the version that is named, if any.

        Raises MachineFault if one is missing only on this machine."""

    def toolchain(self) -> str:
        """Return a key that changes whenever the same lockfile could install differently."""

    def kit(self) -> list[Member]:
        """Return the runner's own files for /launchpad, with bin/as-entry among them."""

    def start(
        self, command: list[str], environment: dict[str, str], *, network: bool, files: int = 0
    ) -> AbstractContextManager[Sandbox]:
        """Run `command` beside a process 1 of its own. Nothing of it outlives the context.

        It has `files` more bytes of memory, to hold the files that it will be given."""
