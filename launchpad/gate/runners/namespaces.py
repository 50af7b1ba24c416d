"""Namespaces that bubblewrap makes, and that commands then enter from outside.

Ubuntu's AppArmor profile denies every capability to whatever descends from bubblewrap. So a check
that bubblewrap had started could not run `as-entry`, which is bubblewrap too.
"""

import json
import os
import select
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

NS_GET_USERNS = 0xB701
# It keeps the namespaces, and echoes once they are ready. As a process 1, it leaves no zombies.
KEEPER = ["env", "--ignore-signal=CHLD", "cat"]


class BubblewrapFailed(Exception):
    """Its text is what bubblewrap said."""


@dataclass(frozen=True)
class Namespaces:
    bubblewrap: subprocess.Popen[bytes]
    pid: int  # The keeper's, as is the handle.
    handle: BinaryIO  # A file, so that no late `kill` meets another use of its number.

    @contextmanager
    def entering(self, *kinds: str) -> Iterator[list[str]]:
        """Yield the start of a command line, whose rest runs as the root of these namespaces.

        Only its children are in their process space."""
        import fcntl  # Windows has none.

        with Path(f"/proc/{self.pid}/ns/mnt").open("rb") as mounts:
            # Not the keeper's user namespace: bubblewrap moves it into a second one.
            owner = fcntl.ioctl(mounts, NS_GET_USERNS)
        # A process that has changed its user is closed to `nsenter`, so another holds the file.
        with os.fdopen(owner, "rb"):
            holder = subprocess.Popen(
                ["cat"], env={"PATH": os.defpath}, stdin=subprocess.PIPE, pass_fds=[owner]
            )
        with holder, ExitStack() as stack:
            stack.callback(holder.kill)
            yield [
                *["nsenter", f"--target={self.pid}", f"--user=/proc/{holder.pid}/fd/{owner}"],
                *(f"--{kind}" for kind in kinds),
                *(["--preserve-credentials"] if os.geteuid() else []),  # Root gives up its own.
                *["--no-fork", "--"],
            ]

    def kill(self) -> None:
        """Kill the keeper. A process 1 takes all others with it."""
        with suppress(ProcessLookupError, ValueError):
            signal.pidfd_send_signal(self.handle.fileno(), signal.SIGKILL)


@contextmanager
def namespaces(bubblewrap: list[str], environment: dict[str, str]) -> Iterator[Namespaces]:
    reading, writing = os.pipe()
    with ExitStack() as stack:
        info = stack.enter_context(os.fdopen(reading, "rb"))
        with os.fdopen(writing, "wb"):
            process = subprocess.Popen(
                [*bubblewrap, "--info-fd", str(writing), "--", *KEEPER],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                pass_fds=[writing],
            )
        stack.enter_context(process)
        _await_keeper(process)
        pid = json.load(info)["child-pid"]
        made = Namespaces(process, pid, stack.enter_context(os.fdopen(os.pidfd_open(pid), "rb")))
        stack.callback(_end, made)
        yield made


def _await_keeper(process: subprocess.Popen[bytes]) -> None:
    assert process.stdin
    assert process.stdout
    with suppress(BrokenPipeError):
        process.stdin.write(b"ready\n")
    said = b""
    for line in process.stdout:
        if line == b"ready\n":
            return
        said += line
    raise BubblewrapFailed(said.decode(errors="replace"))


def _end(made: Namespaces) -> None:
    made.kill()
    ended = select.poll()
    ended.register(made.handle, select.POLLIN)
    ended.poll()
