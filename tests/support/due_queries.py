"""A cheaper tick for tests whose time stands still.

Each tick asks every step for its due rounds, and Django takes several times longer to build those
queries than the database takes to run them. So each is built once for each instant, and
most tests pass through the same instants. It still runs on every tick.
"""

from functools import cache, lru_cache

from django.db import connection
from django.db.models import QuerySet


@cache
def built_once(due):
    """Return a step's `due` function, changed to reuse its query when asked about the same time."""

    @lru_cache(maxsize=32)
    def build(now):
        rounds, has_read = _call_and_watch(due, now)
        if has_read or not isinstance(rounds, QuerySet):
            return None  # It depends on more than the time.
        return rounds, rounds.query.sql_with_params()

    def reusing(now):
        if not (built := build(now)):
            return due(now)
        rounds, statement = built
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
