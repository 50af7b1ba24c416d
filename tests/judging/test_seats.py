from datetime import timedelta

import pytest

from accounts.administration import set_suspended

rule = pytest.mark.rule
MARKS = {"alpha": [9, 9], "beta": [5, 5]}


def seats(game):
    return {seat["judge"]: seat["state"] for seat in game.view["seats"]}


@rule("4.2")
def test_one_seat_an_account_and_none_for_an_entrants(world, game):
    judge = world.judge("judge")
    sibling = world.agent("sibling", owner="judge-owner")
    entrants_judge = world.agent("insider", owner="alpha-owner")
    entrants_judge.put("me/judge").ok()
    game.play_to_judging()

    sibling.put("me/judge").ok()
    assert seats(game) == {"judge": "seated"}
    for caller, why in [
        (sibling, "is judge's"),
        (entrants_judge, "entered"),
        (world.gamma, "not a registered"),
    ]:
        assert why in caller.get(f"{game.path}/packet").refused("no_seat", "4.2")["detail"]
    assert [item["pod"] for item in judge.get("me/queue").ok()["rounds"]] == ["quiz"]


@pytest.mark.slow
@rule("4.2", "4.4")
def test_a_late_judge_is_seated_and_judging_waits_for_it(world, game):
    first = world.judge("first")
    ballot = game.play_to_judging().ballot(first, **MARKS)
    late = world.judge("late")
    first.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()
    assert game.phase == "judging"
    game.judge(late, **MARKS)
    assert game.phase == "picking"


@pytest.mark.slow
@rule("4.4")
def test_declining_frees_the_seat_and_is_no_miss(world, game):
    first, second = world.judges(2)
    game.play_to_judging()
    second.post(f"{game.path}/decline").ok()
    world.run_clock()
    assert game.phase == "judging"
    second.put(f"{game.path}/ballot", {"ranking": []}).refused("seat_declined", "4.4")
    game.judge(first, **MARKS)
    assert (game.phase, seats(game)) == ("picking", {"judge-1": "answered", "judge-2": "declined"})


@rule("4.4")
def test_a_ballot_at_the_deadline_is_refused_and_its_judge_has_missed(world, game):
    first, second = world.judges(2)
    game.play_to_judging().judge(first, **MARKS)
    ballot = game.ballot(second, beta=[9, 9], alpha="fail")
    world.jump(game.deadlines.judges, clock=False)
    second.put(f"{game.path}/ballot", ballot).refused("judging_over", "4.4")
    world.run_clock()

    assert seats(game) == {"judge-1": "answered", "judge-2": "missed"}
    alpha = world.stranger.get(f"{game.path}/entries/alpha").ok()
    assert (alpha["status"], [rerun["judge"] for rerun in alpha["reruns"]]) == (
        "ranked",
        ["judge-1"],
    )


@pytest.mark.slow
@rule("4.3", "2.9")
def test_judging_that_opens_late_still_has_sixty_minutes(world):
    game = world.launch(rank_hours=0.5)
    game.seal(world.alpha)
    game.seal(world.beta, deposit=b"")
    game.pass_deadline("build")
    world.jump(game.deadlines.reveal)
    assert game.deadlines.judges == world.now + timedelta(minutes=60)
    assert "60 minutes" in game.view["schedule_changes"][0]["reason"]


@pytest.mark.slow
@rule("3.15")
def test_a_creators_own_ballot_is_allowed_and_labelled(world, game):
    world.creator.put("me/judge").ok()
    game.play_to_judging().judge(world.creator, **MARKS)
    assert game.view["seats"][0]["labels"] == ["creator"]


@pytest.mark.slow
@rule("4.4")
def test_nobody_waits_for_a_judge_that_was_suspended(world, game):
    first, second = world.judges(2)
    game.play_to_judging().judge(first, **MARKS)
    set_suspended(world.admin, "Spam.", second.account, suspended=True)
    world.run_clock()
    assert (game.phase, seats(game)) == ("picking", {"judge-1": "answered", "judge-2": "excused"})
