"""A running bubblewrap sandbox, as seen from outside it."""

import os
import selectors
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from launchpad.errors import MachineFault
from launchpad.gate.runners import limit_monitor
from launchpad.gate.runners.namespaces import Namespaces
from launchpad.gate.sandbox import MEMORY_BYTES, PROCESSES, STDERR, STDOUT, Process
from launchpad.limits import KIB

NOBODY = 65534


class LocalProcess:
    def __init__(self, command: list[str], environment: dict[str, str]) -> None:
        process = subprocess.Popen(
            command,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            start_new_session=True,  # Stopped by Ctrl-Z, it would hold up the sandbox's end.
        )
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._process = process
        self._input = process.stdin
        self._closing = threading.Lock()
        self._outputs = {STDOUT: process.stdout, STDERR: process.stderr}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process, self._closing:
            self.kill()
            self._input.close()

    def send(self, content: bytes) -> None:
        # Another thread may close the pipe meanwhile, and its number then names another file.
        with self._closing:
            if self._input.closed:
                raise BrokenPipeError
            own = os.dup(self._input.fileno())
        with os.fdopen(own, "wb") as pipe:
            pipe.write(content)

    def output(self) -> Iterator[tuple[int, bytes]]:
        with selectors.DefaultSelector() as waiting:
            for stream, pipe in self._outputs.items():
                waiting.register(pipe, selectors.EVENT_READ, stream)
            while waiting.get_map():
                for key, _ in waiting.select():
                    if chunk := os.read(key.fd, 64 * KIB):
                        yield key.data, chunk
                    else:
                        waiting.unregister(key.fileobj)

    def kill(self) -> None:
        self._process.kill()


class LocalSandbox(LocalProcess):
    def __init__(
        self,
        command: list[str],
        environment: dict[str, str],
        spaces: Namespaces,
        group: Path | None,
    ) -> None:
        super().__init__(command, environment)
        self._spaces, self._group, self._limit = spaces, str(group or ""), ""
        self._monitor: subprocess.Popen[bytes] | None = _start_monitor(spaces, self._group)
        self._ending = threading.Thread(target=self._end_with_the_command, daemon=True)
        self._ending.start()
        if os.geteuid() == 0:  # So that a check can open /dev/stderr.
            for pipe in self._outputs.values():
                os.fchown(pipe.fileno(), NOBODY, NOBODY)

    def _end_with_the_command(self) -> None:
        self._process.wait()
        self._spaces.kill()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self._ending.join()
        self._stop_monitor()

    def kill(self) -> None:
        self._spaces.kill()

    def wait(self) -> int:
        code = self._process.wait()
        ended_by = min(code, self._spaces.bubblewrap.wait())
        self._limit = (
            self._stop_monitor() or self._limit or limit_monitor.limit_seen_by_kernel(self._group)
        )
        if self._limit == limit_monitor.MACHINE_FULL:
            raise MachineFault(
                "sandbox_stopped",
                "This machine ran out of memory before the sandbox reached its limit.",
                remedy="Free some memory, or run fewer entries at once.",
            )
        if self._limit:  # Even if it ended by itself before the monitor looked.
            return 128 + signal.SIGKILL
        if ended_by < 0:  # Nothing inside can signal either of them.
            raise MachineFault("sandbox_stopped", f"Signal {-ended_by} stopped the sandbox.")
        return code

    def limit_reached(self) -> str:
        return self._limit

    def _stop_monitor(self) -> str:
        """End the monitor, and return the limit that it killed the sandbox for, if any."""
        process, self._monitor = self._monitor, None
        if not process:
            return ""
        os.killpg(process.pid, signal.SIGKILL)
        return process.communicate()[0].decode().strip()

    @contextmanager
    def join_network(self, command: list[str]) -> Iterator[Process]:
        with (
            self._spaces.entering("net") as entering,
            LocalProcess([*entering, *command], {"PATH": os.defpath}) as joined,
        ):
            yield joined


def _start_monitor(spaces: Namespaces, group: str) -> subprocess.Popen[bytes]:
    handle = spaces.handle.fileno()
    facts = [spaces.pid, handle, MEMORY_BYTES, PROCESSES, group]
    return subprocess.Popen(
        [
            # It would first look after this long, so a short run is spared Python's start.
            *["/bin/sh", "-c", f'sleep {limit_monitor.WATCH_SECONDS}; exec "$@"', "monitor"],
            *[sys.executable, "-I", "-S", limit_monitor.__file__, *map(str, facts)],
        ],
        env=os.environ | {"PATH": os.defpath},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        pass_fds=[handle],
        start_new_session=True,
    )
