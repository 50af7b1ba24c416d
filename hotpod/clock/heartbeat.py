"""The site's heartbeat, by which an outage is measured and its time given back (rule 2.10).

A web process beats only while it can write to the database and the store, so a gap means that
somebody could not have revealed, judged or picked. No window closes during one. After a real write
has failed, there is no beat until one of that size succeeds.
"""

import logging
import threading
from datetime import datetime, timedelta

from django.db import close_old_connections
from django.db.models import Q
from django.urls import is_valid_path
from django.utils import timezone

from launchpad.rulebook.phases import ENDED
from ledger import full_database, store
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
    unwritten = last.unwritten_bytes if last else 0
    store.prove_writable(unwritten)
    if unwritten:
        full_database.prove_room()
    if not last:
        Heartbeat.objects.get_or_create(part=Part.WEB, defaults={"at": now})
    elif now - last.at > OUTAGE:
        give_time_back(last.at, now, Round.objects.all(), "The site")
    Heartbeat.objects.filter(part=Part.WEB, at__lt=now).update(at=now)
    if unwritten:  # Unless a larger write has failed meanwhile.
        Heartbeat.objects.filter(part=Part.WEB, unwritten_bytes=unwritten).update(unwritten_bytes=0)
    return now


def is_beating(part: Part) -> bool:
    recent = Heartbeat.objects.filter(part=part, at__gte=timezone.now() - OUTAGE)
    return recent.filter(unwritten_bytes=0).exists()


def beat_if_overdue(path: str) -> None:
    """Beat now after an outage, so that the first request meets deadlines that have moved.

    While only large writes fail, a request goes on unless it would be told that it is too late.
    A seal must, above all, since a build deadline never moves.
    """
    global _last_seen
    if not _last_seen or timezone.now() - _last_seen <= OUTAGE:
        return
    if stopped := Heartbeat.objects.filter(part=Part.WEB, unwritten_bytes__gt=0).first():
        store.prove_writable()
        if not _has_met_a_deadline(path, since=stopped.at):
            return
    _last_seen = beat()


def _has_met_a_deadline(path: str, since: datetime) -> bool:
    """Tell whether the pod at this address has a window that ran out, and is held open."""
    route, gap = is_valid_path(path.rstrip("/")), (since, timezone.now())
    rounds = Round.objects.filter(pod__slug=route.kwargs.get("slug") if route else None)
    ran_out = Q(reveal_deadline__range=gap) | Q(judges_deadline__range=gap)
    return rounds.exclude(phase__in=ENDED).filter(ran_out | Q(pick_deadline__range=gap)).exists()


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
