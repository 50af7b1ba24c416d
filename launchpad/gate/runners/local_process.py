"""A running bubblewrap sandbox, as seen from outside it."""

import os
import re
import selectors
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from launchpad.errors import MachineFault
from launchpad.gate.sandbox import MEMORY_BYTES, PROCESSES, STDERR, STDOUT, Process
from launchpad.limits import KIB

NOBODY = 65534
NS_GET_USERNS = 0xB701

_USAGE = re.compile(rb"^(RssAnon|Threads):\s+(\d+)", re.MULTILINE)


class LocalProcess:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdin
        assert process.stdout
        assert process.stderr
        self._process = process
        self._input = process.stdin
        self._outputs = {STDOUT: process.stdout, STDERR: process.stderr}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._process:
            self.kill()

    def send(self, content: bytes) -> None:
        rest = memoryview(content)
        try:
            while rest:
                rest = rest[self._input.write(rest) :]
        except ValueError:
            raise BrokenPipeError from None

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
    def __init__(self, process: subprocess.Popen[bytes], first_pid: int | None) -> None:
        super().__init__(process)
        self._proc = Path(f"/proc/{first_pid}")
        self._first: int | None = None  # A handle on process 1, which takes all others with it.
        if first_pid:
            with suppress(ProcessLookupError):
                self._first = os.pidfd_open(first_pid)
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

    def kill(self) -> None:
        if self._first is not None:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(self._first, signal.SIGKILL)

    def wait(self) -> int:
        code = self._process.wait()
        if code < 0:  # Nothing inside can signal bubblewrap itself.
            raise MachineFault("sandbox_stopped", f"Signal {-code} stopped the sandbox.")
        return code

    def watch(self) -> str:
        """An ordinary user has no control group, so its memory is sampled."""
        used = {b"RssAnon": 0, b"Threads": 0}
        own = self._proc / "root/proc"
        with suppress(OSError):
            # Until bubblewrap has changed root, this is the whole machine's /proc.
            for process in [] if own.samefile("/proc") else own.iterdir():
                with suppress(OSError):
                    status = (process / "status").read_bytes() if process.name.isdigit() else b""
                    for what, amount in _USAGE.findall(status):
                        used[what] += int(amount)
        if used[b"RssAnon"] * KIB > MEMORY_BYTES:
            return "memory_limit"
        return "process_limit" if used[b"Threads"] >= PROCESSES else ""

    def ran_out_of_memory(self) -> bool:
        return False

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
