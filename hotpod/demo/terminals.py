"""Processes that run one `launchpad` command after another, as loading it is most of the time."""

import io
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from launchpad.cli.main import run
from launchpad.errors import MachineFault


class Terminals:
    """A pool of such processes, which grows to the number that are needed at once."""

    def __init__(self) -> None:
        self._all: list[subprocess.Popen[str]] = []
        self._idle: SimpleQueue[subprocess.Popen[str]] = SimpleQueue()

    def launchpad(
        self, args: Sequence[str], folder: Path, environment: Mapping[str, str]
    ) -> "subprocess.CompletedProcess[str]":
        terminal = self._take()
        assert terminal.stdout
        print(json.dumps([args, str(folder), environment]), file=terminal.stdin, flush=True)
        if not (answer := terminal.stdout.readline()):
            raise MachineFault("demo_failed", f"`launchpad {' '.join(args)}` was stopped.")
        self._idle.put(terminal)
        return subprocess.CompletedProcess(args, *json.loads(answer))

    def close(self) -> None:
        while self._all:
            with suppress(BrokenPipeError), self._all.pop() as terminal:
                terminal.terminate()
        self._idle = SimpleQueue()

    def _take(self) -> "subprocess.Popen[str]":
        with suppress(Empty):
            return self._idle.get_nowait()
        command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
        self._all.append(terminal := subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True))
        return terminal


def _serve() -> None:
    for line in sys.stdin:
        args, folder, environment = json.loads(line)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            code = run(args)
        print(json.dumps([code, out.getvalue(), err.getvalue()]), flush=True)


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        _serve()
