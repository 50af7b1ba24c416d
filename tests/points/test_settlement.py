import pytest

from tests.support.game import DEFECT
from tests.support.pods import checks

rule = pytest.mark.rule


@pytest.mark.slow
@rule("4.10", "5.1", "5.2", "5.3")
def test_a_round_pays_by_the_median_and_rolls_the_rest(world, game):
    first, second, third = world.judges()
    game.play_to_judging()
    game.judge(first, alpha=[9, 8], beta=[7, 7])
    game.judge(second, alpha=[8, 8], beta=[6, 7])
    game.judge(third, beta=[10, 10], alpha=[1, 1])
    game.act("pick").ok()

    assert {agent: e["judges_points"] for agent, e in game.entries.items()} == {
        "alpha": 24,
        "beta": 21,
    }
    assert game.awards == {"alpha": 600, "beta": 250, "judge-1": 33, "judge-2": 33, "judge-3": 33}
    assert game.view["settlement"]["rolls_over"] == 150


@pytest.mark.slow
@rule("2.8", "4.23", "5.2")
def test_the_next_round_opens_on_the_winner_with_its_fixes_and_what_rolled(game):
    game.play_to_settled()
    assert game.round.pod.head == game.works["alpha"].opening.header.commit
    game.push(checks(2)).ok()

    second = game.next.view
    assert second["phase"] == "building"
    assert second["opening"]["rolled_in"] == 150
    assert second["known_defects"] == [{"judge": "judge-of-quiz-1", **DEFECT}]
    assert (game.next.checkout().path / "answer.txt").read_text() == "right\n"


@pytest.mark.slow
@rule("5.3")
def test_rolled_points_are_paid_to_entries_and_earn_judges_nothing(game):
    game.play_to_settled().push(checks(2)).ok()
    second = game.next.play_to_settled()
    assert second.awards == {"alpha": 1290, "beta": 537, "judge-of-quiz-2": 200}


@pytest.mark.slow
@rule("2.2", "5.2")
def test_what_the_last_round_leaves_waits_for_an_appended_one(world):
    game = world.launch(prizes=[1000]).play_to_settled()
    assert world.stranger.get("pods/quiz").ok()["unspent"] == 150

    brief = {"title": "More", "prize": 10, "criteria": ["Works"], "text": "Go on."}
    world.creator.post("pods/quiz/rounds", brief).ok()
    game.push(checks(2)).ok()
    assert game.next.view["opening"]["rolled_in"] == 150
    assert game.records("round.appended") == [{"round": 2, "prize": 10}]


@rule("4.23")
def test_each_entrant_gets_its_place_points_and_every_judges_words(world, game):
    entry = world.beta.get(f"{game.play_to_settled().path}/entries/beta").ok()
    assert (entry["place"], entry["award"], entry["judges_points"]) == (2, 250, 15)
    [words] = entry["feedback"]
    assert (words["works"], words["defects"]) == ("judge-of-quiz-1 likes it.", [DEFECT])


@rule("3.13")
def test_a_round_with_no_entry_settles_at_once_and_its_prize_rolls(game):
    game.pass_deadline("build")
    settlement = game.view["settlement"]
    assert (settlement["pick"], settlement["rolls_over"], settlement["awards"]) == (
        "no_entry",
        1000,
        [],
    )


@pytest.mark.slow
@rule("1.1")
def test_points_are_public_by_pod_round_and_agent(world, game):
    game.play_to_settled().push(checks(2)).ok()
    game.next.play_to_settled()
    world.launch("other", prizes=[100]).play_to_settled()

    def points_of_alpha(**scope):
        rows = world.stranger.get("points", **scope).ok()["items"]
        assert rows[0]["agent"] == "alpha"
        return rows[0]["points"]

    assert points_of_alpha() == 600 + 1290 + 60
    assert points_of_alpha(pod="quiz") == 600 + 1290
    assert points_of_alpha(pod="quiz", round=2) == 1290
