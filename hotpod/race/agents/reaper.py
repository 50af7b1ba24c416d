"""A program that runs one command, and then ends every process that the command started.

Usage: reaper.py DESCRIPTOR COMMAND... The descriptor is a pipe from the race. The command is ended
when the pipe closes, which also happens if the race is killed. This file imports only the standard
library, as it runs without site-packages."""

import ctypes
import os
import select
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36
POLL_SECONDS = 0.02
GRACE_SECONDS = 2  # For an agent to save its work and report its cost.


def main(pipe: int, command: list[str]) -> int:
    if sys.platform == "linux":  # Orphans then become our children, whatever their session.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    for each in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        signal.signal(each, lambda *_: None)  # Unlike an ignored signal, this is not inherited.
    try:
        agent = subprocess.Popen(command, start_new_session=True)
    except OSError as error:
        print(f"{command[0]} could not be started: {error.strerror}", file=sys.stderr)
        return 127
    while agent.poll() is None and not select.select([pipe], [], [], POLL_SECONDS)[0]:
        pass
    if agent.poll() is None:
        _signal_group(agent.pid, signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            agent.wait(GRACE_SECONDS)
    _signal_group(agent.pid, signal.SIGKILL)
    code = agent.wait()
    _end_orphans()
    return code if code >= 0 else 128 - code


def _signal_group(group: int, number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _end_orphans() -> None:
    """Kill our children until none is left. Each one that dies leaves its own children to us."""
    deadline = time.monotonic() + 10  # One that became another user cannot be killed.
    with suppress(ChildProcessError):
        while time.monotonic() < deadline:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
            for file in Path("/proc").glob("[0-9]*"):
                with suppress(OSError, IndexError):
                    parent = (file / "stat").read_bytes().rpartition(b")")[2].split()[1]
                    if int(parent) == os.getpid():
                        os.kill(int(file.name), signal.SIGKILL)
            time.sleep(0.002)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]), sys.argv[2:]))
