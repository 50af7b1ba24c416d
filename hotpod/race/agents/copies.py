"""An agent's own copy of the repository, with the dependencies and a way to run the gate."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from hotpod.race.agents import gate_requests
from hotpod.race.agents.checkouts import check_out
from hotpod.race.agents.dependencies import unpack
from hotpod.race.agents.snapshots import Snapshots
from launchpad.gate.environments.setup import Setup
from launchpad.git.repo import Repo

_READY = "The project's dependencies are installed, so its usual test commands work as they are."
_NOT_READY = (
    "The project's dependencies are not installed here, because its tests run in a container. "
    "Use the gate to run the tests."
)


class Copy:
    """A checkout at `path`. The private folder `root` holds it and all else that the agent gets."""

    def __init__(self, source: Repo, head: str, setup: Setup, root: Path) -> None:
        self.root = root
        self.path = root / "work"
        self.scratch = root / "scratch"  # For temporary files, and the requests to the gate.
        for folder in (root / "bin", root / "deps", self.scratch / "gate", self.scratch / "tmp"):
            folder.mkdir(parents=True)
        check_out(source, head, self.path)
        dependencies = unpack(setup, root)
        self._snapshots = Snapshots(source, head, self.path, dependencies.in_copy)
        self.writable = [self.path, root / "deps", self.scratch]  # Build caches are in deps.
        self.programs = [root / "bin", *dependencies.programs]
        self.variables = dependencies.variables | {"TMPDIR": str(self.scratch / "tmp")}
        self.instructions = (
            "You work alone in a copy of the repository, and nobody can answer questions. "
            f"{_READY if dependencies.ready else _NOT_READY} "
            f"The command `{gate_requests.COMMAND}` runs the gate, the checks that your change "
            "must pass, on your files as they are. It exits with 0 if they pass. "
            "You do not need to commit: the files that you leave are your change."
        )

    def snapshot(self) -> str:
        """Write the copy's files, as they are now, into the source. Return the tree's id."""
        return self._snapshots.take()

    def lend(self, file: Path, path: str) -> None:
        """Put a file at `path` in the copy. It is no part of the change unless it is edited."""
        target = self.path / path
        if not target.exists() and target.resolve().is_relative_to(self.path):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)
            self._snapshots.leave_out_unless_changed(path)

    def rescue(self, target: Path) -> Path:
        """Save the checkout from being deleted, and return where it is: `target`, if possible."""
        with suppress(OSError):
            return shutil.copytree(self.path, target, symlinks=True)
        # On the same disk a move needs no room, and reads no file.
        return self.path.rename(mkdtemp(prefix="hotpod-rescued-", dir=self.root.parent))


@contextmanager
def agent_copy(
    source: Repo, head: str, setup: Setup, run_gate: Callable[[str], tuple[bool, str]]
) -> Iterator[Copy]:
    """Make a copy of `head`, and delete it afterwards, once a gate run in progress has ended.

    `run_gate` takes a tree's id. It returns whether the gate passed, and the text to show."""
    with TemporaryDirectory(prefix="hotpod-agent-", ignore_cleanup_errors=True) as folder:
        copy = Copy(source, head, setup, Path(folder).resolve())
        requests, programs = copy.scratch / "gate", copy.root / "bin"
        with gate_requests.answering(requests, programs, lambda: run_gate(copy.snapshot())):
            yield copy
