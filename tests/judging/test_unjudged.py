"""Rounds that get no ballot. The house re-runs here are real."""

from datetime import timedelta

import pytest

from hotpod.clock.queues import Queue
from hotpod.clock.steps import STEPS, due_steps, perform_step

rule = pytest.mark.rule
HOUR = timedelta(hours=1)
MARKS = {"alpha": [9, 9], "beta": [5, 5]}


@pytest.fixture
def unjudged(world, game):
    """alpha and beta are right, and gamma's claim is false."""
    game.seal(world.gamma, {"answer.txt": "wrong\n"})
    game.play_to_judging()
    world.start_house_engine()
    return game


def order(*agents):
    return [{"agent": agent, "reason": "I tried it."} for agent in agents]


@pytest.mark.slow
@rule("4.19", "4.20")
def test_the_house_decides_what_passes_and_the_creator_ranks_alone(world, unjudged):
    game = unjudged
    world.judge("absent")
    game.pass_deadline("pick")
    assert (game.phase, game.deadlines.pick) == ("ranking_alone", world.now + HOUR)
    assert game.entries["gamma"]["status"] == "not_passed"

    game.act("pick").refused("nothing_to_confirm", "4.20")
    game.act("pick", order=[{"agent": "beta"}]).refused("invalid_document")
    game.act("pick", order=order("gamma")).refused("invalid_order", "4.18")
    assert (
        game.act("pick", order=order("beta", "alpha")).ok()["settlement"]["pick"] == "ranked_alone"
    )
    assert game.awards == {"beta": 600, "alpha": 250}
    assert game.entries["beta"]["pick_reason"] == "I tried it."


@rule("4.20")
@pytest.mark.parametrize(("beta", "awards"), [("pass", {}), ("fail", {"alpha": 600})])
def test_a_silent_creator_leaves_the_prize_unless_one_entry_is_eligible(game, beta, awards):
    game.play_to_judging()
    game.actions_ran("alpha", "pass")
    game.actions_ran("beta", beta)
    game.pass_deadline("judges")
    game.pass_deadline("pick")
    assert (game.awards, game.round.rolls_over) == (awards, 1000 - sum(awards.values()))


@pytest.mark.slow
@rule("4.19")
def test_with_no_judge_seated_the_creator_need_not_wait(world, unjudged):
    judge = world.judge("judge")
    unjudged.act("skip-judges").refused("judges_are_seated", "4.19")
    judge.post(f"{unjudged.path}/decline").ok()
    unjudged.act("skip-judges").ok()
    assert unjudged.phase == "ranking_alone"


@pytest.mark.slow
def test_house_reruns_take_turns_with_other_rounds(world, unjudged, monkeypatch):
    monkeypatch.setattr("judging.house.TURN_SECONDS", 0)
    world.creator.post(f"{unjudged.path}/skip-judges").ok()
    perform_step("house_reruns", unjudged.round.pk)
    assert (unjudged.phase, len(unjudged.records("entry.rerun"))) == ("rerunning", 1)
    world.run_clock()
    assert unjudged.phase == "ranking_alone"


def test_house_reruns_have_a_queue_of_their_own(world, game):
    game.play_to_judging()
    world.creator.post(f"{game.path}/skip-judges").ok()
    assert [STEPS[name].queue for name, _ in due_steps(world.now, world.now)] == [Queue.GATE]
    assert STEPS["open_deposits"].queue == Queue.ROUNDS


@pytest.mark.slow
@rule("4.19")
def test_where_no_rerun_can_be_had_the_round_stays_open_to_judges(world, game):
    first, second = world.judges(2)
    game.play_to_judging().pass_deadline("judges")
    world.jump(days=30)
    assert "stays open to judges" in game.view["next"]

    game.judge(first, **MARKS)
    assert (game.phase, game.deadlines.judges) == ("judging", world.now + HOUR)
    game.judge(second, **MARKS)
    assert (game.phase, game.deadlines.pick) == ("picking", world.now + HOUR)


@pytest.mark.slow
@rule("4.21")
def test_a_round_is_handed_back_once_and_the_judges_reruns_then_decide(world, unjudged):
    game, judge = unjudged, world.judge("judge")
    game.pass_deadline("judges")
    game.act("hand-back").ok()
    assert (game.phase, game.deadlines.judges) == ("judging", world.now + HOUR)
    assert game.entries["alpha"]["status"] is None

    game.judge(judge, gamma=[9, 9], alpha=[5, 5], beta="fail")
    assert [entry["status"] for entry in game.entries.values()] == [
        "ranked",
        "ranked",
        "not_passed",
    ]


@rule("4.21")
def test_a_round_cannot_be_handed_back_twice(game):
    game.play_to_judging(game.world.alpha).actions_ran("alpha", "pass")
    game.pass_deadline("judges")
    game.act("hand-back").ok()
    game.pass_deadline("judges")
    game.act("hand-back").refused("cannot_hand_back", "4.21")


@pytest.mark.slow
@rule("4.19")
def test_an_entry_that_could_not_be_run_holds_the_round_and_is_tried_again(world, game):
    game.play_to_judging().actions_ran("beta", "pass")
    game.pass_deadline("pick")
    world.jump(days=1)
    assert "stays open to judges" in game.view["next"]

    world.start_house_engine()
    world.jump(hours=1)
    assert game.phase == "ranking_alone"
    assert [entry["status"] for entry in game.entries.values()] == ["unranked", "unranked"]
