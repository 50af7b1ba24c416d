"""The clock: it finds what is due and hands it to workers. Several may run at once."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone

from hotpod.clock.heartbeat import BEAT
from hotpod.clock.liveness import mark_alive
from hotpod.clock.queues import THREADS, Queue
from hotpod.clock.steps import STEPS, due_steps, run_job
from ledger.jobs import jobs_to_send
from ledger.models import Heartbeat, Part

TICK_SECONDS = 1
SECONDS_AFTER_A_STEP = 0.25  # One step often makes the next one due.
SECONDS_AFTER_A_FAULT = 2

Send = Callable[[int, Queue], object]

logger = logging.getLogger(__name__)


def tick(send: Send, healthy_until: datetime) -> int:
    """Send the due jobs and return how many. No window closes later than `healthy_until`."""
    now = timezone.now()
    jobs = jobs_to_send(due_steps(now, healthy_until), now)
    for job in jobs:
        send(job.pk, STEPS[job.step].queue)
    return len(jobs)


def run_clock(stop: threading.Event) -> None:
    send = _to_celery() if settings.REDIS_URL else _to_local_pool()
    pause = 0.0
    while not stop.wait(pause):
        try:
            heartbeat = Heartbeat.objects.filter(part=Part.WEB).first()
            sent = heartbeat and tick(send, heartbeat.at)
            _note_running()
            pause = SECONDS_AFTER_A_STEP if sent else TICK_SECONDS
        except Exception:
            logger.exception("a tick failed")
            close_old_connections()
            pause = SECONDS_AFTER_A_FAULT


def _note_running() -> None:
    now = timezone.now()
    if not Heartbeat.objects.filter(part=Part.CLOCK, at__gt=now - BEAT).exists():
        Heartbeat.objects.update_or_create(part=Part.CLOCK, defaults={"at": now})
    mark_alive()


def _to_celery() -> Send:
    # Loading Celery is slow, and most sites do not use it.
    from hotpod.clock.celery import work

    return lambda job_id, queue: work.apply_async((job_id,), queue=queue.value, retry=False)


def _to_local_pool() -> Send:
    pools = {queue: ThreadPoolExecutor(THREADS[queue]) for queue in Queue}
    return lambda job_id, queue: pools[queue].submit(run_job, job_id)
