"""Jobs and their leases. A lost message or a killed worker only delays a step."""

import logging
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import datetime, timedelta

from django.db import DatabaseError, connection
from django.db.models import Q, QuerySet
from django.utils import timezone

from launchpad.errors import Problem
from launchpad.text import printable
from ledger.full_database import note_if_full
from ledger.models import Job

LEASE = timedelta(seconds=20)
RESEND_AFTER = timedelta(seconds=10)
LONGEST_BACKOFF = timedelta(seconds=30)
TURN_SECONDS = 10  # After this, a step with much to do gives way to other rounds' steps.

logger = logging.getLogger(__name__)
_held: ContextVar[Job | None] = ContextVar("held_job", default=None)


class LeaseLost(Exception):
    """Another worker has taken the job over, so this one must not commit."""


def _unleased(now: datetime) -> QuerySet[Job]:
    return Job.objects.filter(Q(lease_until=None) | Q(lease_until__lte=now))


def _with_our_lease(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, lease=job.lease)


def jobs_to_send(due: set[tuple[str, int]], now: datetime) -> list[Job]:
    """Make the rows match what is due, and return the jobs that no worker has or is about to."""
    known = {(step, of): pk for pk, step, of in Job.objects.values_list("pk", "step", "subject")}
    if not (due or known):
        return []
    if stale := [pk for key, pk in known.items() if key not in due]:
        Job.objects.filter(Q(lease=None) | Q(lease_until__lte=now), pk__in=stale).delete()
    Job.objects.bulk_create(
        [Job(step=s, subject=of, due_since=now, send_after=now) for s, of in due - known.keys()],
        ignore_conflicts=True,
    )
    waiting = list(_unleased(now).filter(send_after__lte=now).order_by("pk"))
    Job.objects.filter(pk__in=[job.pk for job in waiting]).update(send_after=now + RESEND_AFTER)
    return waiting


def work_on(job_id: int, perform: Callable[[str, int], None]) -> None:
    """Claim a job and perform its step. A failure is kept on the row, and tried again later."""
    now, lease = timezone.now(), uuid.uuid4()
    if not _unleased(now).filter(pk=job_id).update(lease=lease, lease_until=now + LEASE):
        return
    job = Job.objects.get(pk=job_id, lease=lease)
    try:
        with _holding(job):
            perform(job.step, job.subject)
    except LeaseLost:
        logger.warning("%s for %s was taken over", job.step, job.subject)
    except Problem as problem:
        logger.info("%s for %s must wait: %s", job.step, job.subject, problem.message)
        _back_off(job, problem.message)
    except Exception as error:
        logger.exception("%s for %s failed", job.step, job.subject)
        note_if_full(error)
        _back_off(job, repr(error))
    else:
        logger.info("%s for %s is done", job.step, job.subject)
        _with_our_lease(job).delete()


def require_lease() -> None:
    """Raise unless this worker still has its job's lease, and lock that row until the commit."""
    job = _held.get()
    if job and not _with_our_lease(job).select_for_update().values_list("pk"):
        raise LeaseLost


def _back_off(job: Job, error: str) -> None:
    pause = min(timedelta(seconds=0.5) * 2 ** min(job.failures, 10), LONGEST_BACKOFF)
    again = timezone.now() + pause
    _with_our_lease(job).update(
        lease=None,
        lease_until=again,  # Otherwise each queued copy of its message would run it.
        send_after=again,
        failures=job.failures + 1,
        last_error=printable(error),
    )


@contextmanager
def _holding(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        while not finished.wait(LEASE.total_seconds() / 4):
            try:
                _with_our_lease(job).update(lease_until=timezone.now() + LEASE)
            except DatabaseError as error:  # A step of many minutes outlives a restart.
                logger.warning("could not renew the lease of %s: %s", job.step, error)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    token = _held.set(job)
    try:
        yield
    finally:
        _held.reset(token)
        finished.set()
