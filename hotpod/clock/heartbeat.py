"""The site's heartbeat, by which an outage is measured and its time given back (rule 2.10).

A web process beats only while it can write to the database and the store, so a gap means that
somebody could not have revealed, judged or picked. No window closes during one.
"""

import logging
import threading
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.utils import timezone

from ledger import store
from ledger.models import Heartbeat, Part
from rounds.models import Round
from rounds.schedule import OUTAGE, give_time_back

BEAT = timedelta(seconds=5)

logger = logging.getLogger(__name__)
_last_seen: datetime | None = None  # Spares each request a query. None unless this process beats.


def beat() -> datetime:
    """Write a heartbeat if one is due. Return the latest, which may be another process's."""
    now = timezone.now()
    last = Heartbeat.objects.filter(part=Part.WEB).first()
    if last and now - last.at < BEAT:
        return last.at
    store.prove_writable()
    if not last:
        Heartbeat.objects.get_or_create(part=Part.WEB, defaults={"at": now})
    elif now - last.at > OUTAGE:
        give_time_back(last.at, now, Round.objects.all(), "The site")
    Heartbeat.objects.filter(part=Part.WEB, at__lt=now).update(at=now)
    return now


def is_beating(part: Part) -> bool:
    return Heartbeat.objects.filter(part=part, at__gte=timezone.now() - OUTAGE).exists()


def beat_if_overdue() -> None:
    """Beat now after an outage, so that the first request meets deadlines that have moved."""
    global _last_seen
    if _last_seen and timezone.now() - _last_seen > OUTAGE:
        _last_seen = beat()


def start_beating(stop: threading.Event) -> None:
    global _last_seen
    _last_seen = timezone.now() - OUTAGE
    threading.Thread(target=_keep_beating, args=[stop], name="heartbeat", daemon=True).start()


def _keep_beating(stop: threading.Event) -> None:
    global _last_seen
    pause = 0.0
    while not stop.wait(pause):
        try:
            _last_seen = beat()
        except store.StorageDown:
            pass  # The store has logged why.
        except Exception:
            logger.exception("the heartbeat failed")
            close_old_connections()
        pause = BEAT.total_seconds() / 2
