"""A running bubblewrap sandbox, as seen from outside it."""

import os
import selectors
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from launchpad.errors import MachineFault
from launchpad.gate.runners import limit_monitor
from launchpad.gate.sandbox import MEMORY_BYTES, PROCESSES, STDERR, STDOUT, Process
from launchpad.limits import KIB

NOBODY = 65534
NS_GET_USERNS = 0xB701


class LocalProcess:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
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
        self, process: subprocess.Popen[bytes], first_pid: int | None, group: Path | None
    ) -> None:
        super().__init__(process)
        self._group, self._limit = str(group or ""), ""
        self._monitor: subprocess.Popen[bytes] | None = None
        self._proc = Path(f"/proc/{first_pid}")
        self._first: int | None = None  # A handle on process 1, which takes all others with it.
        if first_pid:
            with suppress(ProcessLookupError):
                self._first = os.pidfd_open(first_pid)
                self._monitor = _start_monitor(first_pid, self._first, self._group)
        if os.geteuid() == 0:  # So that a check can open /dev/stderr.
            for pipe in self._outputs.values():
                os.fchown(pipe.fileno(), NOBODY, NOBODY)

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if (first := self._first) is not None:
            self._first = None
            with selectors.DefaultSelector() as waiting:
                waiting.register(first, selectors.EVENT_READ)
                waiting.select()
            os.close(first)
        self._stop_monitor()

    def kill(self) -> None:
        if self._first is not None:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._first, signal.SIGKILL)

    def wait(self) -> int:
        code = self._process.wait()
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
        if code < 0:  # Nothing inside can signal bubblewrap itself.
            raise MachineFault("sandbox_stopped", f"Signal {-code} stopped the sandbox.")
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
        import fcntl  # Windows has none.

        with (self._proc / "ns/net").open("rb") as network:
            # Not process 1's user namespace: bubblewrap moves it into a second one.
            owner = fcntl.ioctl(network, NS_GET_USERNS)
            spaces = {"user": owner, "net": network.fileno()}
            joins = [f"--{kind}=/proc/self/fd/{fd}" for kind, fd in spaces.items()]
            try:
                process = subprocess.Popen(
                    ["nsenter", *joins, "--preserve-credentials", "--", *command],
                    env={"PATH": os.defpath},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.PIPE,
                    bufsize=0,
                    pass_fds=list(spaces.values()),
                )
            finally:
                os.close(owner)
        with LocalProcess(process) as joined:
            yield joined


def _start_monitor(first_pid: int, handle: int, group: str) -> subprocess.Popen[bytes]:
    facts = [first_pid, handle, MEMORY_BYTES, PROCESSES, group]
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
