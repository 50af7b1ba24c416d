"""`launchpad hidden`, and a judge's commands, against a live site and with the real gate."""

import json
from pathlib import Path

import pytest

from launchpad.gate.run import run_gate
from launchpad.gate.runners import open_runner
from launchpad.gate.trial import try_checks
from launchpad.git.worktree import Worktree
from tests.launchpad.auto_judge.conftest import model  # noqa: F401
from tests.support import node_suite
from tests.support.git import commit, git
from tests.support.hidden import FOLDER, OWN_CHECK, SCRIPT, TESTS, THOROUGH, seal_hidden
from tests.support.pods import CHECK, checks

rule = pytest.mark.rule
RUN = ".launchpad/checks/round-1/run.sh"


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)


@pytest.fixture
def checkout(world):
    return world.folder / "quiz"


@pytest.fixture
def hidden(cli, world, checkout):
    def command(verb, *args, caller=None):
        named = ["--pod", "quiz"] if verb == "seal" else ["quiz"]
        return cli(caller or world.creator, "hidden", verb, *named, *args, "--json", cwd=checkout)

    return command


def gate_on(checkout, entry, round):
    repo = Worktree(checkout)
    base = repo.resolve("HEAD")
    tip = commit(checkout, entry)
    runner = open_runner("local")
    run = run_gate(repo, project="quiz", round=round, base=base, commit=tip, runner=runner)
    git(checkout, "reset", "--hard", base)
    return run.transcript.result


@pytest.mark.slow
@rule("8.1", "8.5", "8.8")
def test_from_naming_a_folder_to_binding_the_next_round(
    cli, world, game, hidden, checkout, tmp_path, request
):
    write(tmp_path / "secret", {Path(path).name: text for path, text in OWN_CHECK.items()})
    git(checkout, "switch", "--create", "solution")
    commit(checkout, THOROUGH)
    git(checkout, "switch", "main")
    sealed = hidden("seal", tmp_path / "secret", "--reference", "solution").json
    assert (sealed["files"], sealed["tests"], sealed["notes"]) == (list(OWN_CHECK), TESTS, [])
    assert hidden("seal", tmp_path / "secret").json["receipt"] == sealed["receipt"]
    assert hidden("reveal").json["code"] == "reveal_early"
    assert hidden("promote").json["code"] == "not_revealed"

    judge, endpoint = world.judge("judge"), request.getfixturevalue("model")
    game.seal(world.alpha, THOROUGH)
    game.play_to_judging(world.beta)
    flags = ["--endpoint", endpoint.url, "--model", "example", "--dir", "packet"]
    assert cli(judge, "judge", "auto", "quiz", *flags).code == 0
    told = {"why.txt" in seen: seen for seen in endpoint.entries_seen}
    assert "It passes 2 of 2 hidden tests.\nEND" in told[True]
    assert "It passes 1 of 2 hidden tests.\n- failed: zq-explains\nEND" in told[False]
    packet, label = tmp_path / "packet", game.packet(judge)["beta"]["label"]
    results = (packet / "hidden/results.md").read_text()
    assert f"## {label}\n\nYour own run.\nIt passes 1 of 2" in results
    assert "hidden/results.md" in (packet / "brief.md").read_text()
    assert "zq-secret log" in (packet / f"hidden/{label}.log").read_text()
    assert (packet / "hidden/files" / FOLDER / "run.sh").read_text() == SCRIPT

    world.run_clock()
    assert "hidden tests 1 of 2" in cli(world.creator, "round", "quiz").out
    game.act("pick").ok()
    assert "- failed: zq-explains" in cli(world.beta, "feedback", "quiz").out

    assert hidden("promote").json["round"] == 1
    commit(checkout, {})
    assert gate_on(checkout, {"answer.txt": "right\n"}, round=2) == "fail"
    assert gate_on(checkout, THOROUGH, round=2) == "pass"


@pytest.mark.slow
@rule("8.1")
def test_what_git_has_is_refused_and_what_is_sealed_stays_out_of_commits(
    world, game, hidden, checkout, tmp_path
):
    (copy := tmp_path / "copy.sh").write_text(CHECK)
    assert hidden("seal", RUN).json["code"] == "already_committed"
    assert hidden("seal", copy).json["code"] == "already_committed"
    write(checkout, OWN_CHECK)
    assert hidden("seal", FOLDER, caller=world.alpha).json["code"] == "not_the_creator"
    assert hidden("seal", FOLDER, "--round", 2).json["code"] == "not_open"
    assert hidden("seal", FOLDER, "--into", "../up").json["code"] == "invalid_document"
    git(checkout, "add", "--all")
    assert hidden("seal", FOLDER).json["code"] == "already_committed"
    git(checkout, "switch", "--create", "other")
    commit(checkout, {})
    commit(checkout, dict.fromkeys(OWN_CHECK))
    git(checkout, "switch", "main")
    write(checkout, OWN_CHECK)
    assert hidden("seal", FOLDER).json["code"] == "already_committed"

    git(checkout, "branch", "--delete", "--force", "other")
    assert (hidden("seal", FOLDER, "--dry-run").json["tests"], game.view["hidden"]) == (TESTS, None)
    assert hidden("seal", FOLDER).code == 0
    assert git(checkout, "status", "--porcelain") == ""
    write(checkout, {f"{FOLDER}/run.sh": SCRIPT + "# More.\n"})
    assert hidden("seal", FOLDER).json["code"] == "already_sealed"
    replaced = hidden("seal", FOLDER, "--replace").json
    assert replaced["commitment"] == game.view["hidden"]["commitment"]


@rule("8.3", "8.8")
def test_a_changed_check_is_revealed_by_wait_and_promoted_with_its_tests(
    cli, world, hidden, checkout
):
    declared = {"run": f"sh {RUN}", "tests": ["answers"]}
    game = world.launch(
        files=checks(1) | {RUN.replace("run.sh", "check.json"): json.dumps(declared)}
    )
    write(checkout, {RUN: SCRIPT.replace("zq-answers", "answers")})
    sealed = hidden("seal", RUN, "--no-deposit")
    assert (sealed.json["tests"], "git restore" in sealed.err) == (["zq-explains"], True)
    git(checkout, "restore", RUN)
    game.play_to_judging(world.alpha)
    assert hidden("reveal", caller=world.alpha).json["code"] == "salt_not_here"
    cli(world.creator, "wait", "quiz", "--timeout", 0)
    assert game.view["hidden"]["state"] == "revealed"

    write(checkout, {RUN: "Work in progress."})
    assert hidden("promote").json["code"] == "already_there"
    git(checkout, "restore", RUN)
    assert hidden("promote").code == 0
    commit(checkout, {})
    assert gate_on(checkout, {"answer.txt": "right\n"}, round=2) == "fail"
    assert gate_on(checkout, THOROUGH, round=2) == "pass"


@pytest.mark.slow
@rule("8.1", "8.8")
@pytest.mark.parametrize("next_round", [{}, node_suite.adopted(2)], ids=["new", "written"])
def test_a_test_file_joins_an_adopted_suite_and_then_its_next_round(
    world, hidden, checkout, tmp_path, next_round
):
    game = world.launch(files=node_suite.PROJECT | node_suite.adopted() | next_round)
    (secret := tmp_path / "more.test.mjs").write_text(node_suite.MORE)
    sealed = hidden("seal", secret).json
    assert (sealed["files"], len(sealed["tests"])) == (["test/more.test.mjs"], 2)
    game.play_to_judging(world.alpha)

    assert hidden("promote").json["into"] == 2
    commit(checkout, crammed := {"sums.mjs": node_suite.CRAMMED})
    tried = try_checks(Worktree(checkout), base="HEAD", round=2, runner=open_runner("local"))
    assert tried.problems == []
    weakened = {"test/more.test.mjs": node_suite.MORE.replace("42", "3")}
    assert gate_on(checkout, crammed | weakened, round=2) == "fail"
    assert gate_on(checkout, {"sums.mjs": node_suite.ADDS}, round=2) == "pass"


@pytest.mark.slow
def test_promotion_writes_nothing_through_a_link(world, game, hidden, checkout, tmp_path):
    seal_hidden(game)
    game.play_to_judging(world.alpha)
    (outside := tmp_path / "outside").mkdir()
    (checkout / FOLDER).symlink_to(outside)
    assert (hidden("promote").json["code"], list(outside.iterdir())) == ("unsafe_path", [])


@rule("9.5")
@pytest.mark.slow
def test_hidden_checks_leave_an_invited_round_free_to_close(world, hidden, tmp_path):
    game = world.launch(entrants=f"{world.alpha.name}, {world.beta.name}")
    write(tmp_path / "secret", {Path(path).name: text for path, text in OWN_CHECK.items()})
    sealed = hidden("seal", tmp_path / "secret").json
    assert (sealed["deposit"], game.view["may_close_early"]) == (False, True)
    game.seal(world.alpha)  # With a deposit. The same hidden checks still get the same receipt.
    assert hidden("seal", tmp_path / "secret").json["receipt"] == sealed["receipt"]
