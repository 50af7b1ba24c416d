"""A step or a round that fails stops no other."""

import pytest

from hotpod.clock.loop import tick
from hotpod.clock.steps import STEPS
from ledger.models import Job
from rounds.models import Brief, Pod
from tests.support.pods import checks


def test_a_step_whose_query_fails_keeps_its_jobs_and_stops_no_other(
    world, game, monkeypatch, caplog
):
    def fail(now):
        raise RuntimeError("A broken query.")

    queued = Job.objects.create(
        step="sync_github", subject=game.round.pk, due_since=world.now, send_after=world.now
    )
    monkeypatch.setitem(STEPS, "sync_github", STEPS["sync_github"]._replace(due=fail))
    world.jump(game.deadlines.build, clock=False)
    sent = []
    tick(lambda job, queue: sent.append(job), world.now)
    assert queued.pk in sent
    assert set(Job.objects.values_list("step", flat=True)) == {"sync_github", "close_build"}
    assert "A broken query." in caplog.text


@pytest.mark.slow
def test_a_damaged_round_stops_no_other_round_in_the_same_step(world, caplog):
    world.expects_logged_crashes = True
    without_checks = world.launch("no-checks", files={})
    Pod.objects.filter(slug="no-checks").update(rounds_with_checks=7)  # It should be a list.
    briefed = world.launch("briefed", brief_hours=1)
    Brief.objects.filter(round=briefed.round).update(published_at=None)
    Pod.objects.filter(slug="briefed").update(head="0" * 40)

    assert world.launch("sound", files=checks(1)).phase == "building"
    assert f"round {without_checks.round.pk} is ready for publish_brief" in caplog.text
    assert f"round {briefed.round.pk} is ready for try_checks" in caplog.text
