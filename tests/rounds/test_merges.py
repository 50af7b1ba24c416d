import json

import pytest

from accounts.administration import withhold
from tests.support.git import IN_LFS
from tests.support.pods import checks

rule = pytest.mark.rule


def win_with(world, game, files, meanwhile=None):
    work = game.seal(world.alpha, files)
    game.push(checks(2) | (meanwhile or {})).ok()
    judge = world.judge("judge")
    game.pass_deadline("build")
    game.judge(judge, alpha=[5, 5])
    game.act("pick").ok()
    return work


@pytest.mark.slow
@rule("2.8")
def test_the_winner_is_merged_with_what_the_creator_pushed_meanwhile(world, game):
    work = win_with(world, game, {"answer.txt": "right"}, {"notes.txt": "notes"})
    base = game.next.checkout()
    assert base.is_ancestor(work.opening.header.commit, "HEAD")
    assert [(base.path / name).read_text() for name in ("answer.txt", "notes.txt")] == [
        "right",
        "notes",
    ]


@pytest.mark.slow
@rule("2.8", "2.5")
@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"README.md": "mine"}, "conflicts"),
        ({".github/workflows/steal.yml": "on: push"}, "changes .github/"),
        ({".launchpad/notes": "x"}, "changes .github/ or .launchpad/"),
        ({".GitHub/workflows/steal.yml": "on: push"}, "changes .github/"),
    ],
)
def test_a_winner_that_conflicts_or_touches_the_pod_waits_for_the_creator(world, game, files, why):
    work = win_with(world, game, files, {"README.md": "theirs"})
    assert why in game.view["next"]
    assert "the last winner to be merged or declined" in game.next.view["next"]

    game.push({}, merging=work).ok()
    assert (game.view["settlement"]["merge"], game.next.phase) == ("merged", "building")


@pytest.mark.slow
@rule("2.8")
def test_the_creator_declines_with_a_public_reason_and_the_winner_keeps_its_points(world, game):
    win_with(world, game, {".github/x": "x"})
    game.act("decline-merge", reason=" ").refused("invalid_document")
    settlement = game.act("decline-merge", reason="It edits the workflow.").ok()["settlement"]
    assert (settlement["merge"], settlement["merge_note"]) == ("declined", "It edits the workflow.")
    assert game.awards["alpha"] == 600
    assert not (game.next.checkout().path / ".github").exists()
    assert game.next.view["known_defects"] == []
    game.act("decline-merge", reason="Again.").refused("nothing_to_decline", "2.8")


@pytest.mark.slow
@rule("2.5")
def test_a_winner_left_for_a_day_no_longer_holds_the_next_round(world, game):
    win_with(world, game, {".github/x": "x"})
    world.jump(hours=24, seconds=-1)
    assert game.next.phase == "briefed"
    world.jump(seconds=1)
    assert game.next.phase == "building"


@pytest.mark.slow
@rule("2.8")
def test_a_winner_cannot_rewrite_the_tests_that_later_rounds_take_from_the_base(world):
    check = {".launchpad/checks/round-1/check.json": '{"run": "pytest", "fromBase": ["tests"]}'}
    game = world.launch(files=check | {"tests/test_it.py": "assert works()"})
    win_with(world, game, {"tests/test_it.py": "assert True"})
    assert "tests that later checks take from the base" in game.view["next"]


def preview(game, **query):
    return game.world.creator.get(f"{game.path}/merge", **query).ok()


@pytest.mark.slow
@rule("2.8")
def test_one_confirmation_settles_and_merges_a_winner_that_changes_tests(world):
    game = world.pick_with_tests()
    seen = preview(game)
    assert seen["tests"] == {
        "added": ["tests/<new>.txt"],
        "changed": ["tests/weak.txt"],
        "removed": ["tests/old.txt"],
    }
    game.push(checks(2)).ok()
    game.act("pick", merge=seen["confirmation"]).ok()
    assert (game.next.checkout().path / "tests/weak.txt").read_text() == "stronger"
    assert game.records("winner.confirmed") == [{"round": 1, "confirmation": seen["confirmation"]}]
    game.act("merge", confirmation=seen["confirmation"]).refused("nothing_to_merge", "2.8")


@pytest.mark.slow
@rule("2.8")
@pytest.mark.parametrize("how", ["judges", "silence", "old client", "another entry's"])
def test_a_winner_that_nobody_confirmed_waits_for_one_request(world, how):
    game = world.pick_with_tests(pick="judges" if how == "judges" else None)
    others = preview(game, agent="beta")["confirmation"]
    if how == "silence":
        game.pass_deadline("pick")
    elif how != "judges":
        game.act("pick", **{} if how == "old client" else {"merge": others}).ok()
    assert game.round.merge == "needs_creator"
    game.act("merge", confirmation=others).refused("merge_changed", "2.8")
    game.act("merge", confirmation=preview(game)["confirmation"]).ok()
    assert game.round.merge == "merged"


@pytest.mark.slow
@rule("2.8")
def test_a_confirmation_covers_only_the_files_that_were_shown(world):
    text = "".join(f"line {number}\n" for number in range(20))
    game = world.launch(files=checks(1, fromBase=["tests"]) | {"cases.txt": text})
    game.seal(world.alpha, {"tests/new.txt": "", "cases.txt": f"{text}more\n"})
    judge = world.judge("judge")
    game.pass_deadline("build")
    game.judge(judge, alpha=[5, 5])
    seen = preview(game)
    game.push({"cases.txt": None, "tests/cases.txt": text}).ok()
    game.act("pick", merge=seen["confirmation"]).ok()
    assert (game.round.merge, seen["tests"]["changed"]) == ("needs_creator", [])
    assert preview(game)["tests"]["changed"] == ["tests/cases.txt"]


@pytest.mark.slow
@rule("2.8")
@pytest.mark.parametrize("files", [{"README.md": "mine"}, {".launchpad/x": ""}, IN_LFS])
def test_no_confirmation_merges_what_is_the_creators_own_to_merge(world, game, files):
    win_with(world, game, files, {"README.md": "theirs"})
    assert preview(game)["obstacle"] == game.round.merge_note
    game.act("merge", confirmation="0" * 64).refused("merge_by_hand", "2.8")


@pytest.mark.slow
def test_a_withheld_entrys_files_are_not_listed(world):
    game = world.pick_with_tests()
    assert preview(game)["tests"]["added"]
    bundle = game.round.entries.get(agent__name="alpha").bundle
    withhold(world.admin, "Abuse.", "an entry", [bundle])
    assert (preview(game)["tests"]["added"], preview(game)["confirmation"]) == ([], None)


@rule("2.8")
def test_a_test_setting_in_a_manifest_needs_confirming_and_a_dependency_does_not(world):
    folder = ".launchpad/checks/round-1"
    steps = [{"name": "tests", "run": "true"}]
    check = {"steps": steps, "tests": ["step: tests"], "fromBase": ["tests"]}
    game = world.launch(files={f"{folder}/check.json": json.dumps(check), "pyproject.toml": ""})
    game.seal(world.alpha, {"pyproject.toml": "[tool.pytest.ini_options]\naddopts = '-k easy'"})
    game.seal(world.beta, {"pyproject.toml": "[project]\ndependencies = ['six']"})
    judge = world.judge("judge")
    game.pass_deadline("build")
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    changed = [preview(game, agent=agent)["tests"]["changed"] for agent in ("alpha", "beta")]
    game.act("pick").ok()
    assert (changed, game.round.merge) == ([["pyproject.toml"], []], "needs_creator")
