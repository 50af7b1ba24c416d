"""Django's PostgreSQL backend, made cheaper for the same few queries from a busy connection."""

import time
from collections.abc import Sequence
from typing import Any

from django.db.backends.postgresql import base, operations
from psycopg import Connection, RawCursor

TRUSTED_SECONDS = 0.5
PLAN_SECONDS = 2


class DatabaseOperations(operations.DatabaseOperations):
    def last_executed_query(self, cursor: Any, sql: str, params: Any) -> str:
        """For the query log. A cursor keeps no text of a statement that it has prepared."""
        return super().last_executed_query(cursor, sql, params) or sql


class DatabaseWrapper(base.DatabaseWrapper):
    ops_class = DatabaseOperations
    _last_used = 0.0
    _planned_at: float
    _prepared: dict[str, tuple[RawCursor[Any], str]]

    def get_new_connection(self, conn_params: dict[str, Any]) -> Connection[Any]:
        connection: Connection[Any] = super().get_new_connection(conn_params)
        self._prepared, self._planned_at = {}, time.monotonic()
        # Django's own cursors never prepare, whatever this says.
        connection.prepare_threshold = 1 if _has_its_own_session(connection) else None
        return connection

    def close_if_health_check_failed(self) -> None:
        """A connection in steady use is not checked: its queries show as much as a check would."""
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
        self._discard_old_plans()
        if sql not in self._prepared:
            numbered = sql % tuple(f"${place + 1}" for place in range(len(params)))
            self._prepared[sql] = RawCursor(self.connection), numbered
        kept, numbered = self._prepared[sql]
        cursor = self._prepare_cursor(kept)  # type: ignore[attr-defined]
        cursor.execute(numbered, params)
        rows: list[tuple[Any, ...]] = cursor.fetchall()
        return rows

    def _discard_old_plans(self) -> None:
        """A plan that was made for a small table reads all of it, however a rush has grown it."""
        if time.monotonic() - self._planned_at > PLAN_SECONDS:
            self._planned_at = time.monotonic()
            with self.wrap_database_errors:  # Like a health check, it is no query of the caller's.
                self.connection.execute("DISCARD PLANS")


def _has_its_own_session(connection: Connection[Any]) -> bool:
    """A pooler makes up a process id, and may give each transaction another client's session."""
    [(process,)] = connection.execute("SELECT pg_backend_pid()")
    connection.commit()
    return bool(process == connection.info.backend_pid)
