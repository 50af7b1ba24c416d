"""Running git on a repository's objects."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from launchpad.disk import DiskFull, naming_a_full_disk
from launchpad.errors import Invalid, MachineFault

TIMEOUT_SECONDS = 300
Input = bytes | BinaryIO

# Only git's last line counts, since those before it can quote a repository's content.
_DISK_FULL = re.compile(rb"(No space left on device|Disk quota exceeded|Out of diskspace)\s*\Z")


class GitFailed(MachineFault):
    def __init__(self, command: str, stderr: bytes) -> None:
        self.reason = " ".join(stderr.decode(errors="replace").split())[:500]
        super().__init__("git_failed", f"git {command} failed: {self.reason}")


@dataclass(frozen=True)
class Repo:
    """A repository read with hooks, replacement objects and the user's own settings off."""

    path: Path

    def environment(self) -> dict[str, str]:
        inherited = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
        return inherited | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_NO_REPLACE_OBJECTS": "1",
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",
        }

    def start(self, *args: str, **streams: Any) -> subprocess.Popen[bytes]:
        command = ["git", "-c", f"core.hooksPath={os.devnull}", "-C", str(self.path), *args]
        try:
            return subprocess.Popen(command, env=self.environment(), **streams)
        except FileNotFoundError:
            raise MachineFault(
                "git_missing", "git is not installed.", remedy="Install git and try again."
            ) from None

    def attempt(self, *args: str, stdin: Input = b"") -> subprocess.CompletedProcess[bytes]:
        pipe = subprocess.PIPE
        source, content = (pipe, stdin) if isinstance(stdin, bytes) else (stdin, None)
        with self.start(*args, stdin=source, stdout=pipe, stderr=pipe) as process:
            try:
                stdout, stderr = process.communicate(content, timeout=TIMEOUT_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()
                raise GitFailed(args[0], b"it took too long") from None
        if process.returncode and _DISK_FULL.search(stderr):
            raise DiskFull
        return subprocess.CompletedProcess(args, process.returncode, stdout, stderr)

    def run(self, *args: str, stdin: Input = b"") -> bytes:
        result = self.attempt(*args, stdin=stdin)
        if result.returncode:
            raise GitFailed(args[0], result.stderr)
        return result.stdout

    def text(self, *args: str) -> str:
        return self.run(*args).decode(errors="replace").strip()

    def borrow(self, objects: Path) -> None:
        """Let this bare repository read another folder of objects, without copying them."""
        with (self.path / "objects/info/alternates").open("ab") as alternates:
            alternates.write(os.fsencode(objects) + b"\n")

    def resolve(self, revision: str) -> str:
        """Return the full id of the commit that `revision` names."""
        found = self.attempt("rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
        if found.returncode:
            raise Invalid("unknown_commit", f"The repository has no commit {revision}.")
        return found.stdout.decode().strip()

    def tree_id(self, commit: str) -> str:
        return self.text("rev-parse", f"{commit}^{{tree}}")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", older, newer).returncode == 0

    def changed_at_top(self, old: str, new: str) -> set[str]:
        """Return the top-level names that differ, in lower case, as some disks ignore case."""
        return set(self.text("diff-tree", "--name-only", "-z", old, new).casefold().split("\0"))


@contextmanager
def piped(pieces: Iterable[bytes]) -> Iterator[BinaryIO]:
    """Yield a pipe that a thread fills. An error from `pieces` is raised in place of git's."""
    reading, writing = os.pipe()

    def fill() -> None:
        with suppress(OSError), os.fdopen(writing, "wb") as pipe:  # Git may stop reading.
            pipe.writelines(pieces)

    with ThreadPoolExecutor(1) as thread:
        filled = thread.submit(fill)
        try:
            with os.fdopen(reading, "rb") as pipe:
                yield pipe
        finally:
            filled.result()


@contextmanager
def scratch_repo(
    borrowing_from: Repo | None = None, *, inside: Path | None = None
) -> Iterator[Repo]:
    """Yield an empty bare repository, and delete it afterwards. It can read another's objects."""
    with naming_a_full_disk(), TemporaryDirectory(prefix="launchpad-git-", dir=inside) as folder:
        repo = Repo(Path(folder))
        repo.run("init", "--quiet", "--bare", "--template=", "--object-format=sha1")
        if borrowing_from:
            found = borrowing_from.run("rev-parse", "--git-path", "objects").rstrip(b"\r\n")
            objects = borrowing_from.path.absolute() / os.fsdecode(found)
            repo.borrow(objects)
            with suppress(FileNotFoundError):  # Only a shallow clone lists where its history ends.
                shutil.copy(objects.with_name("shallow"), repo.path)
        yield repo
