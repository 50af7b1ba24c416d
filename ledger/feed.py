"""Reading the feed of events, in an order that a late commit cannot change.

An id is taken before its transaction commits, so a reader that followed ids would pass over an
event that commits late. Instead, readers give the committed events a batch number, one batch at a
time, and the feed holds only events that have one. So it grows only at its end, and no writer
waits for it.
"""

from collections.abc import Sequence

from django.db import connection
from django.db.models import Max, Q

from launchpad.errors import Refusal
from launchpad.protocol.events import NOW, START
from ledger.locking import lock_chain
from ledger.models import Event

# In SQL, since every idle watcher asks, and the ORM takes longer to build it than to run it.
_IS_AT_THE_END = """
    SELECT NOT EXISTS (SELECT 1 FROM ledger_event WHERE batch IS NULL)
        AND NOT EXISTS (
            SELECT 1 FROM ledger_event e
            WHERE e.audience IN ({audiences}) AND e.batch >= last.batch
                AND (e.batch > last.batch OR e.id > last.id)
        )
    FROM ledger_event AS last WHERE last.cursor = %s
"""


def events_after(cursor: str, audiences: Sequence[str], most: int) -> tuple[list[Event], str]:
    """Return the next events for these audiences, and the cursor that follows them."""
    if _is_at_the_end(cursor, audiences):
        return [], cursor
    _number_new_events()
    feed = Event.objects.filter(audience__in=audiences).exclude(batch=None).order_by("batch", "pk")
    if cursor == NOW:
        return [], feed.values_list("cursor", flat=True).last() or START
    if cursor != START:
        last = _event_at(cursor)
        feed = feed.filter(Q(batch__gt=last.batch) | Q(batch=last.batch, pk__gt=last.pk))
    events = list(feed[:most])
    return events, events[-1].cursor if events else cursor


def _is_at_the_end(cursor: str, audiences: Sequence[str]) -> bool:
    query = _IS_AT_THE_END.format(audiences=", ".join(["%s"] * len(audiences)))
    with connection.cursor() as database:
        database.execute(query, [*audiences, cursor])
        return any(is_last for (is_last,) in database.fetchall())


def _number_new_events() -> None:
    new = Event.objects.filter(batch=None)
    if new.exists():
        with lock_chain():  # So that batches commit in the order of their numbers.
            last = Event.objects.aggregate(last=Max("batch", default=0))["last"]
            new.update(batch=last + 1)


def _event_at(cursor: str) -> Event:
    if event := Event.objects.filter(cursor=cursor).first():
        return event
    raise Refusal(
        "unknown_cursor",
        "The site's feed has no such cursor. It may have been restored from a backup.",
        remedy=f"Read it all again with `after` set to `{START}`, or go on with `{NOW}`.",
    )
