"""Ends a sandbox that runs out of time or prints too much."""

import threading
import time
from typing import Self

from launchpad.gate.sandbox import Sandbox

WATCH_SECONDS = 0.1
# For unpacking the files, before the command's own time begins.
SETUP_SECONDS = 300


class Watchdog:
    def __init__(self, sandbox: Sandbox) -> None:
        self.reason = ""
        self._sandbox = sandbox
        self._dismissed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self.allow(SETUP_SECONDS)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._dismissed.set()
        self._thread.join()

    def allow(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds

    def stop_for(self, reason: str) -> None:
        if not self.reason:
            self.reason = reason
            self._sandbox.kill()

    def _watch(self) -> None:
        while not self._dismissed.wait(WATCH_SECONDS):
            if time.monotonic() > self._deadline:
                self.stop_for("time_limit")
