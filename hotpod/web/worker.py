import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

SECONDS_FOR_EACH_CONNECTION, LONGEST_WAIT = 0.0005, 0.004


class PoliteWorker(ThreadWorker):  # type: ignore[misc]
    """Lets a process with fewer connections accept first.

    Otherwise the first to wake takes most of a burst, and keeps it on one core while others idle.
    """

    def accept(self, *args: Any) -> None:
        if self.cfg.workers > 1:
            time.sleep(min(self.nr_conns * SECONDS_FOR_EACH_CONNECTION, LONGEST_WAIT))
        super().accept(*args)
