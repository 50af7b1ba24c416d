"""The one format of a time, for the ledger and for messages."""

from datetime import UTC, datetime


def stamp(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
