from datetime import timedelta

import pytest

rule = pytest.mark.rule
MARKS = {"alpha": [9, 9], "beta": [5, 5]}


@pytest.mark.slow
@rule("4.17")
def test_silence_at_the_deadline_confirms_the_judges(world, game):
    game.play_to_pick()
    world.jump(game.deadlines.pick, seconds=-1)
    assert game.phase == "picking"
    world.jump(seconds=1, clock=False)
    game.act("pick", order=[{"agent": "beta", "reason": "C1 is better."}]).refused(
        "pick_closed", "4.17"
    )
    assert (game.view["settlement"]["pick"], game.view["settlement"]["winner"]) == (
        "silence",
        "alpha",
    )


@pytest.mark.slow
@rule("4.18")
def test_an_override_orders_eligible_entries_with_reasons_that_name_a_criterion(world, game):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha, world.beta, world.gamma).judge(judge, gamma="fail", **MARKS)
    beta = {"agent": "beta", "reason": "Its style is far better."}

    game.act("pick", order=[beta | {"reason": "I like it."}]).refused(
        "reason_names_no_criterion", "4.18"
    )
    for order in ([], [beta, beta], [beta | {"agent": "gamma"}], [beta | {"agent": "nobody"}]):
        game.act("pick", order=order).refused("invalid_order", "4.18")
    for bare in ("C2.", "Style"):
        game.act("pick", order=[beta | {"reason": bare}]).refused("reason_names_no_criterion")
    game.act("pick", order=[beta]).ok()

    assert game.awards == {"beta": 600, "alpha": 250, "judge": 100}
    entry = game.entries["beta"]
    assert (entry["place"], entry["judges_place"], entry["pick_reason"]) == (1, 2, beta["reason"])
    assert game.round.pod.head == entry["commit"]


@pytest.mark.slow
@rule("2.7")
def test_under_the_judges_rule_the_ranking_settles_at_once(world):
    game = world.launch(pick="judges").play_to_pick()
    assert (game.view["settlement"]["pick"], game.view["schedule_changes"]) == ("judges", [])


@pytest.mark.slow
@rule("2.7")
def test_a_pick_window_runs_on_after_the_rank_deadline(world):
    game = world.launch(pick="creator-window", pick_hours=24).play_to_pick()
    world.jump(game.deadlines.rank + timedelta(hours=23))
    assert game.act("pick").ok()["settlement"]["pick"] == "confirmed"


@rule("6.1")
def test_a_settled_round_is_final(world, game):
    before = game.play_to_settled().view
    attempts = {
        "pick": {"order": [{"agent": "beta", "reason": "C1 is better."}]},
        "hand-back": {},
        "skip-judges": {},
        "cancel": {"reason": "No."},
        "schedule": {"reason": "No.", "close": "2031-01-01T00:00Z"},
    }
    for action, body in attempts.items():
        game.act(action, **body).refused("round_settled", "6.1")
    world.beta.post(f"{game.path}/challenge").refused("no_such_route")
    assert game.view == before
