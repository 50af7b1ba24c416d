"""A database that refuses new rows for lack of room. The heartbeat's own row may still update."""

from contextlib import suppress

from django.db import DatabaseError, connection, transaction

from launchpad import limits
from ledger.models import Heartbeat

LARGEST_WRITE = limits.BALLOT_BYTES
# A full disk, and the I/O error that a quota gives: PostgreSQL's states, then SQLite's names.
NO_ROOM = {"53100", "58030", "SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}


def note_if_full(error: BaseException | None) -> bool:
    """Start an outage if the error is the database's lack of room, and tell whether it is."""
    cause = error and error.__cause__
    if NO_ROOM.isdisjoint(getattr(cause, name, None) for name in ("sqlstate", "sqlite_errorname")):
        return False
    with suppress(DatabaseError):  # Then no heartbeat can be written either.
        Heartbeat.note_unwritten(LARGEST_WRITE)
    return True


def prove_room() -> None:
    """Raise unless PostgreSQL's disk has room. SQLite's is the data folder's, which is measured."""
    if connection.vendor != "postgresql":
        return
    # A new table cannot reuse old pages, and an unlogged one cannot fill the write-ahead log.
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "CREATE UNLOGGED TABLE ledger_probe AS"
            " SELECT repeat('x', 1024) FROM generate_series(1, %s)",
            [LARGEST_WRITE // limits.KIB],
        )
        cursor.execute("DROP TABLE ledger_probe")
