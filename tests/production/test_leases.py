import threading
from datetime import timedelta
from unittest.mock import Mock

from django.db import OperationalError

from ledger import jobs
from ledger.models import Job

DUE = {("step", 1)}


def test_copies_of_a_message_do_not_hurry_a_failing_job(world):
    [job], perform = jobs.jobs_to_send(DUE, world.now), Mock(side_effect=OSError)
    for _ in range(5):
        jobs.work_on(job.pk, perform)
    assert perform.call_count == 1

    jobs.jobs_to_send(set(), world.now)
    assert not Job.objects.exists()


def test_a_lease_is_still_renewed_after_the_database_was_away(world, monkeypatch):
    [job], renewed = jobs.jobs_to_send(DUE, world.now), threading.Event()
    faults = [OperationalError("the server is restarting")]

    def renew(lease_until):
        if faults:
            raise faults.pop()
        renewed.set()

    monkeypatch.setattr(jobs, "LEASE", timedelta(milliseconds=40))
    monkeypatch.setattr(jobs, "_with_our_lease", lambda job: Mock(update=renew))
    jobs.work_on(job.pk, lambda step, subject: renewed.wait(10))
    assert renewed.is_set()
