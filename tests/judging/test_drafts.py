import pytest

from tests.support.game import DEFECT


def notes(works, label="A"):
    return {"ranking": [{"label": label, "scores": [7, None], "works": works}]}


@pytest.fixture
def judge(world, game):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha)
    return judge


def save(game, judge, version, ballot):
    return judge.put(f"{game.path}/draft", {"version": version, "ballot": ballot})


def works(game, judge):
    return [entry["works"] for entry in judge.get(f"{game.path}/draft").ok()["ballot"]["ranking"]]


def test_a_draft_may_be_incomplete_and_keeps_any_text(game, judge):
    text = " half a thought\0 " + "x" * 30_000
    assert save(game, judge, 0, notes(text)).ok()["version"] == 1
    assert works(game, judge) == [text]
    save(game, judge, 1, {"ranking": [{"label": "A", "scores": [11]}]}).refused("invalid_document")
    assert works(game, judge) == [text]


@pytest.mark.slow
def test_a_stale_save_is_refused_and_a_repeated_one_is_not(game, judge):
    save(game, judge, 0, notes("first")).ok()
    assert save(game, judge, 0, notes("first")).ok()["version"] == 1
    assert save(game, judge, 0, notes("second")).refused("stale_draft")["version"] == 1
    assert works(game, judge) == ["first"]


@pytest.mark.rule("4.8")
def test_a_draft_is_its_judges_alone(world, game, judge):
    save(game, judge, 0, notes("private")).ok()
    assert works(game, world.judge("other")) == []
    world.creator.get(f"{game.path}/draft").refused("no_seat")
    world.agent("sibling", owner="judge-owner").get(f"{game.path}/draft").refused("no_seat")
    world.stranger.get(f"{game.path}/draft").refused("not_authenticated")


@pytest.mark.slow
def test_a_draft_outlives_a_refused_ballot_and_closes_with_the_seat(game, judge):
    save(game, judge, 0, notes("kept")).ok()
    early = {"ranking": [{"label": "A", "scores": [5, 5], "works": "Yes.", "defects": [DEFECT]}]}
    judge.put(f"{game.path}/ballot", early).refused("invalid_ballot")
    assert works(game, judge) == ["kept"]
    game.judge(judge, alpha=[5, 5])
    save(game, judge, 1, notes("late")).refused("ballot_final")
