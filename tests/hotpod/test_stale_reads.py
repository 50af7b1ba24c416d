"""A request reads a round first, and the round may move on before the rest is read."""

import pytest

from hotpod.clock.steps import perform_step
from hotpod.presenters.lookups import find_round
from hotpod.presenters.rounds import round_view


@pytest.mark.slow
def test_a_round_read_before_any_step_can_still_be_shown(world, monkeypatch, client):
    shown = set()

    def perform(step, subject):
        before = find_round("quiz", 1)
        perform_step(step, subject)
        assert round_view(before).phase == before.phase
        with monkeypatch.context() as patch:
            patch.setattr("hotpod.pages.rounds.find_round", lambda *_: before)
            assert client.get("/p/quiz/m/1").status_code == 200
        shown.add(before.phase)

    monkeypatch.setattr("tests.support.world.perform_step", perform)
    world.launch().play_to_pick().pass_deadline("pick")

    assert shown >= {"planned", "briefed", "building", "revealing", "judging", "picking"}
