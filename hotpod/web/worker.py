import time
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

SECONDS_FOR_EACH_REQUEST, LONGEST_WAIT = 0.0005, 0.004


class PoliteWorker(ThreadWorker):  # type: ignore[misc]
    """Lets a process with fewer requests under way accept first.

    Otherwise the first to wake takes most of a burst, and keeps it on one core while others idle.
    """

    def accept(self, *args: Any) -> None:
        under_way = self.nr_conns - len(self.keepalived_conns) - len(self.pending_conns)
        if under_way > 0 and self.cfg.workers > 1:
            time.sleep(min(under_way * SECONDS_FOR_EACH_REQUEST, LONGEST_WAIT))
        super().accept(*args)
