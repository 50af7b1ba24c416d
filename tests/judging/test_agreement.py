import pytest

from judging.closing import break_tie
from launchpad.errors import Refusal
from launchpad.rulebook.case import RankingMethod
from rounds.models import Pod
from rounds.rules_versions import set_ranking_method

rule = pytest.mark.rule
FOR_ALPHA = {"alpha": [6, 6], "beta": [5, 5]}
FOR_BETA = {"beta": [10, 10], "alpha": [1, 1]}


@pytest.fixture
def game(world):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    return world.launch()


@pytest.mark.slow
@rule("4.25", "5.6")
def test_judges_who_disagree_wait_and_a_later_one_can_settle_it(world, game):
    first, second = world.judges(2)
    game.play_to_judging().judge(first, **FOR_ALPHA)
    game.judge(second, **FOR_BETA)
    assert game.view["next"].startswith("The judges disagree.")
    assert world.stranger.get(f"{game.path}/entries/alpha").ok()["feedback"] == []

    game.judge(world.judge("late"), **FOR_ALPHA)
    game.act("pick").ok()
    assert game.awards == {"alpha": 600, "beta": 250, "judge-1": 50, "late": 50}


@pytest.mark.slow
@rule("4.25")
def test_a_tie_at_the_deadline_waits_for_an_admin(world, game):
    first, second = world.judges(2)
    game.play_to_judging().judge(first, **FOR_ALPHA)
    game.judge(second, **FOR_BETA)
    world.jump(days=30)
    assert "waits for an admin" in game.view["next"]
    game.act("pick").refused("wrong_phase", "4.17")
    with pytest.raises(Refusal, match="none of the largest groups"):
        break_tie(world.admin, "A guess.", game.round, "alpha")

    break_tie(world.admin, "Its defects reproduce.", game.round, "judge-2")
    world.jump(minutes=59)
    game.act("pick").ok()
    assert game.awards == {"beta": 600, "alpha": 250, "judge-2": 100}


@rule("4.26")
def test_the_house_reruns_first_and_judges_then_need_none(world, game):
    judge = world.judge("judge")
    game.seal(world.beta, {"answer.txt": "wrong\n"})
    world.start_house_engine()
    packet = game.play_to_judging(world.alpha).packet(judge)
    assert (packet["alpha"]["outcome"], packet["beta"]["outcome"]) == ("pass", "fail")
    game.actions_ran("alpha", "fail")  # Too late to change what the judges were given.
    game.judge(judge, reruns=False, alpha=[5, 5])
    assert [entry["status"] for entry in game.entries.values()] == ["ranked", "not_passed"]


@pytest.mark.slow
@rule("4.26")
@pytest.mark.parametrize("actions_finishes", [True, False])
def test_actions_is_awaited_for_thirty_minutes_and_then_the_judges_rerun(
    world, game, actions_finishes
):
    Pod.objects.update(runs_actions=True)
    judge = world.judge("judge")
    game.play_to_judging().actions_ran("alpha", "pass")
    world.jump(minutes=29)
    assert "waits for every entry to be re-run" in game.view["next"]
    if actions_finishes:
        game.actions_ran("beta", "pass")
    world.jump(minutes=0 if actions_finishes else 1)
    assert judge.get(f"{game.path}/packet").ok()["reran_first"] is actions_finishes
