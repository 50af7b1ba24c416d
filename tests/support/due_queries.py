"""A cheaper tick for tests whose time stands still.

Each tick asks every step for its due rounds, and Django takes several times longer to build those
queries than the database takes to run them. So each is built once for each instant of a test.
It still runs on every tick.
"""

from django.db import connection
from django.db.models import QuerySet


def built_once(due):
    """Return a step's `due` function, changed to reuse its query when asked about the same time."""
    built = {}

    def reusing(now):
        if now not in built:
            rounds, has_read = _call_and_watch(due, now)
            if has_read or not isinstance(rounds, QuerySet):
                return rounds  # It depends on more than the time.
            built[now] = rounds, rounds.query.sql_with_params()
        rounds, statement = built[now]
        with connection.cursor() as cursor:
            cursor.execute(*statement)
            return rounds.all() if cursor.fetchall() else []

    return reusing


def _call_and_watch(due, now):
    """Return the result of `due`, and whether it read the database to build that result."""
    reads = []

    def watch(execute, *statement):
        reads.append(statement)
        return execute(*statement)

    with connection.execute_wrapper(watch):
        return due(now), bool(reads)
