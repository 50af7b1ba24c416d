from datetime import timedelta

import pytest

from hotpod.clock.steps import STEPS, perform_step
from ledger.jobs import LEASE, RESEND_AFTER, jobs_to_send, work_on
from ledger.locking import lock_chain
from ledger.models import Job, Record
from tests.ledger.notes import Note
from tests.support.world import every_row

DUE = {("step", 1)}


def test_a_lost_message_is_sent_again_and_a_step_no_longer_due_is_dropped(world):
    [job] = jobs_to_send(DUE, world.now)
    assert jobs_to_send(DUE, world.now + timedelta(seconds=1)) == []
    assert jobs_to_send(DUE, world.now + RESEND_AFTER) == [job]
    assert jobs_to_send(set(), world.now + 3 * RESEND_AFTER) == []
    assert not Job.objects.exists()


def test_a_job_runs_once_at_a_time_and_is_done_only_afterwards(world):
    [job], runs = jobs_to_send(DUE, world.now), []

    def perform(step, subject):
        runs.append(Job.objects.exists())
        work_on(job.pk, perform)

    work_on(job.pk, perform)
    work_on(job.pk, perform)
    assert (runs, Job.objects.exists()) == ([True], False)


def test_a_failure_is_kept_and_tried_again_later(world):
    [job] = jobs_to_send(DUE, world.now)
    work_on(job.pk, lambda step, subject: 1 / 0)
    assert "ZeroDivisionError" in Job.objects.get().last_error
    assert jobs_to_send(DUE, world.now) == []
    assert jobs_to_send(DUE, world.now + timedelta(seconds=1)) == [job]


def test_a_worker_that_lost_its_lease_commits_nothing(world):
    [job] = jobs_to_send(DUE, world.now)

    def write(text):
        with lock_chain() as chain:
            chain.record(Note(text=text))

    def stall(step, subject):
        world.jump(world.now + LEASE, clock=False)
        work_on(job.pk, lambda step, subject: write("by.successor"))
        write("by.stalled")

    work_on(job.pk, stall)
    assert [record.read(Note).text for record in Record.objects.filter(kind=Note.kind)] == [
        "by.successor"
    ]


@pytest.mark.slow
def test_every_step_is_harmless_where_it_is_not_due(world, game):
    def repeat_all():
        before = every_row()
        for name in STEPS:
            for each in (game, game.next):
                perform_step(name, each.round.pk)
        assert every_row() == before

    judge = world.judge("judge")
    repeat_all()
    game.play_to_judging()
    repeat_all()
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    repeat_all()
    game.act("pick").ok()
    repeat_all()
