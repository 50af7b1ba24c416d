"""Lines of JSON, to and from a program in a sandbox of its own."""

import json
import math
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from queue import Empty, SimpleQueue
from typing import Any

from launchpad.cogolf.holes import FallbackCause
from launchpad.cogolf.players import Program
from launchpad.gate.logs import LogBuffer
from launchpad.gate.product import as_product
from launchpad.gate.sandbox import STDERR, Runner, Sandbox
from launchpad.gate.supervisor import READY, STARTED, did_not_start, supervised
from launchpad.gate.watchdog import Watchdog
from launchpad.limits import KIB, MIB

LINE_BYTES = 16 * KIB
OUTPUT_BYTES = 16 * MIB
ENVIRONMENT = {"PYTHONUNBUFFERED": "1", "PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


class NoAnswer(Exception):
    def __init__(self, cause: FallbackCause, detail: str) -> None:
        super().__init__(detail)
        self.cause, self.detail = cause, detail


class Channel:
    def __init__(self, runner: Runner, sandbox: Sandbox, outbox: SimpleQueue[bytes]) -> None:
        self.log = LogBuffer()
        self._runner, self._sandbox, self._outbox = runner, sandbox, outbox
        self._inbox: SimpleQueue[bytes] = SimpleQueue()  # An empty piece is the end.
        self._unread = bytearray()
        self._ended = self._in_a_long_line = False

    def await_start(self, seconds: float) -> None:
        """Wait for the program to start. Only a failure before READY is the machine's fault."""
        deadline = time.monotonic() + seconds
        try:
            while len(self._unread) < len(STARTED):
                self._take_more(deadline)
        except NoAnswer:
            if not self._unread.startswith(READY):
                raise did_not_start(self._runner, self.log.text()) from None
            self._sandbox.kill()
        del self._unread[: len(STARTED)]

    def send(self, message: Any) -> None:
        self._outbox.put(f"{json.dumps(message)}\n".encode())

    def receive(self, deadline: float) -> bytes:
        """Return the next line that is not blank."""
        while True:
            end = self._unread.find(b"\n")
            if end < 0 and len(self._unread) <= LINE_BYTES:
                self._take_more(deadline)
                continue
            line = bytes(self._unread if end < 0 else self._unread[:end])
            del self._unread[: len(line) + 1]
            is_a_remainder, self._in_a_long_line = self._in_a_long_line, end < 0
            if not is_a_remainder and len(line) > LINE_BYTES:
                raise NoAnswer("oversize", f"The line is over the limit of {LINE_BYTES:,} bytes.")
            if not is_a_remainder and line.strip():
                return line
            self._unread = self._unread.lstrip()  # A flood of blank lines goes in one step.

    def _take_more(self, deadline: float) -> None:
        if self._ended:
            raise NoAnswer("disconnected", "The program has ended.")
        try:
            wait = min(max(0, deadline - time.monotonic()), threading.TIMEOUT_MAX)
            piece = self._inbox.get(timeout=wait)
        except Empty:
            raise NoAnswer("timeout", "No answer came in time.") from None
        self._unread += piece
        if not piece:
            self._ended = True
            self._sandbox.wait()  # Raises if it was stopped from outside.

    def listen(self, watchdog: Watchdog) -> None:
        received = 0
        try:
            for stream, piece in self._sandbox.output():
                if (received := received + len(piece)) > OUTPUT_BYTES:
                    watchdog.stop_for("output_limit")
                elif stream == STDERR:
                    self.log.write(piece)
                elif piece:
                    self._inbox.put(piece)
        finally:
            self._inbox.put(b"")


@contextmanager
def open_channel(runner: Runner, program: Program) -> Iterator[Channel]:
    """Start a program in a sandbox. It does not wait, so that several can start together."""
    runner.require(program.command[0])
    outbox: SimpleQueue[bytes] = SimpleQueue()
    args, typed = as_product(program.command), iter(outbox.get, b"")
    with ExitStack() as stack:
        stack.callback(outbox.put, b"")
        sandbox = stack.enter_context(
            supervised(runner, args, ENVIRONMENT, program.files, typed=typed)
        )
        watchdog = stack.enter_context(Watchdog(sandbox))
        watchdog.allow(math.inf)
        channel = Channel(runner, sandbox, outbox)
        listener = threading.Thread(target=channel.listen, args=[watchdog], daemon=True)
        listener.start()
        stack.callback(listener.join)
        stack.callback(sandbox.kill)
        yield channel
