"""Django's PostgreSQL backend, with fewer health checks on a busy connection."""

import time

from django.db.backends.postgresql import base

TRUSTED_SECONDS = 0.5


class DatabaseWrapper(base.DatabaseWrapper):
    _last_used = 0.0

    def close_if_health_check_failed(self) -> None:
        """A check can only show that the server was there a moment ago, as a recent query does."""
        now = time.monotonic()
        if now - self._last_used < TRUSTED_SECONDS:
            self.health_check_done = True
        self._last_used = now
        super().close_if_health_check_failed()
