"""Warnings, and progress messages for long steps. A quick step prints nothing."""

import logging
import threading
import time

from launchpad.text import printable

FIRST_SECONDS, LATER_SECONDS = 4, 20

log = logging.getLogger(__name__)


def warn(warning: str) -> None:
    log.warning("warning: %s", printable(warning))


class Progress:
    """Logs `doing`, which may be changed, after a few seconds and then now and again."""

    def __init__(self, doing: str) -> None:
        self.doing = doing
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._report, daemon=True)

    def __enter__(self) -> "Progress":
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done.set()
        self._thread.join()

    def _report(self) -> None:
        began = said_at = time.monotonic()
        said = ""
        while not self._done.wait(FIRST_SECONDS):
            now = time.monotonic()
            if self.doing != said or now - said_at >= LATER_SECONDS:
                said, said_at = self.doing, now
                log.info("%s (%d s)", printable(said), now - began)
