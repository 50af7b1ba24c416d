"""Django's PostgreSQL backend, made cheaper for the same few queries from a busy connection."""

import time
from collections.abc import Sequence
from typing import Any

from django.db.backends.postgresql import base
from psycopg import Connection, RawCursor

TRUSTED_SECONDS = 0.5


class DatabaseWrapper(base.DatabaseWrapper):
    _last_used = 0.0
    _prepared: dict[str, tuple[RawCursor[Any], str]]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection[Any]:
        self._prepared = {}
        connection: Connection[Any] = super().get_new_connection(conn_params)
        connection.prepare_threshold = 1  # Django's own cursors never prepare.
        return connection

    def close_if_health_check_failed(self) -> None:
        """A check can only show that the server was there a moment ago, as a recent query does."""
        now = time.monotonic()
        if now - self._last_used < TRUSTED_SECONDS:
            self.health_check_done = True
        self._last_used = now
        super().close_if_health_check_failed()

    def run_prepared(self, sql: str, params: Sequence[Any]) -> list[tuple[Any, ...]]:
        """The server keeps the statement's plan, and its cursor keeps the adapters for its types.

        Django's `server_side_binding` would cap every query, bulk ones too, at 65,535 values.
        """
        self.close_if_health_check_failed()
        self.ensure_connection()
        if sql not in self._prepared:
            numbered = sql % tuple(f"${place + 1}" for place in range(len(params)))
            self._prepared[sql] = RawCursor(self.connection), numbered
        kept, numbered = self._prepared[sql]
        cursor = self._prepare_cursor(kept)  # type: ignore[attr-defined]
        cursor.execute(numbered, params)
        return list(cursor.fetchall())
