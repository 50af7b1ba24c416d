import os
import subprocess
import sys

import pytest

from tests.support.game import Game
from tests.support.git import commit, git, make_repo
from tests.support.pods import checks, pod_file


@pytest.mark.slow
def test_a_creator_launches_picks_pulls_the_winner_and_pushes_new_checks(cli, world, tmp_path):
    pod = make_repo(tmp_path / "pod", pod_file(runner=None) | checks(1)).path
    assert cli(world.creator, "pod", "launch", pod, "--runner", "local").out.startswith(
        "Launched quiz: "
    )
    world.run_clock()
    game = Game(world, "quiz", 1).play_to_pick()
    assert "quiz: Quiz. Round 1 is picking" in cli(world.stranger, "projects").out

    refused = cli(world.creator, "pick", "order", "--place", "beta=Nicer.", cwd=pod)
    assert "C1 (Correctness), C2 (Style)" in refused.err
    assert (
        "1. beta" in cli(world.creator, "pick", "order", "--place", "beta=C2: a = b", cwd=pod).out
    )
    world.run_clock()

    commit(pod, checks(2))
    assert cli(world.creator, "pod", "push", pod, "--json").json["code"] == "not_fast_forward"
    assert cli(world.creator, "pod", "pull", pod).code == 0
    assert cli(world.creator, "pod", "push", pod).code == 0
    world.run_clock()
    assert (game.next.round.base, game.next.round.runner) == (
        git(pod, "rev-parse", "HEAD"),
        "local",
    )
    assert (pod / "answer.txt").exists()


@pytest.mark.slow
def test_a_winner_that_waits_is_fetched_for_the_creator_to_merge(cli, world, game, tmp_path):
    judge = world.judge("judge")
    game.seal(world.alpha, {".github/workflow.yml": "on: push"})
    game.pass_deadline("build")
    game.judge(judge, alpha=[5, 5])
    assert cli(world.creator, "pick", "confirm", "quiz").code == 0
    world.run_clock()

    [branch] = cli(world.creator, "pod", "pull", "fresh", "--pod", "quiz", "--json").json[
        "winners_to_merge"
    ]
    assert not (tmp_path / "fresh" / ".github").exists()
    git(tmp_path / "fresh", "merge", branch)
    assert (
        cli(world.creator, "pod", "push", "fresh", "--json").json["pod"]["rounds"][0]["merge"]
        == "merged"
    )


@pytest.mark.slow
def test_a_creator_moves_publishes_and_cancels(cli, world, game):
    def pod(*args):
        return cli(world.creator, "pod", *args)

    schedule = ("schedule", "quiz", "--reason", "A holiday.")
    assert "timezone" in pod(*schedule, "--build", "2030-03-05 10:00").err
    assert "until 2030-03-05T09:00:00Z" in pod(*schedule, "--build", "2030-03-05T10:00+01:00").out
    assert "can still move" in pod(*schedule, "--close", "2030-03-06T01:00Z").err
    assert pod(*schedule, "--close", "2030-03-06T01:00Z", "--yes").code == 0
    assert "(briefed)" in pod("publish", "quiz", 2).out
    assert "(cancelled)" in pod("cancel", "quiz", 2, "--reason", "Enough.").out


@pytest.mark.slow
def test_a_script_merges_a_winners_tests_only_when_told_to(cli, world):
    game = world.pick_with_tests()
    assert "removed tests/old.txt" in cli(world.creator, "pick", "preview", "quiz").out
    assert "`launchpad pod merge quiz 1`" in cli(world.creator, "pick", "confirm", "quiz").out
    world.run_clock()
    assert game.round.merge == "needs_creator"
    assert "changed tests/weak.txt" in cli(world.creator, "pod", "merge", "quiz", 1).err
    world.run_clock()
    assert game.round.merge == "merged"


@pytest.mark.slow
def test_an_override_merges_its_own_winners_tests(cli, world):
    game = world.pick_with_tests()
    ended = cli(
        world.creator, "pick", "order", "quiz", "--place", "beta=C2 decides.", "--merge-tests"
    )
    world.run_clock()
    assert ("added   tests/beta.txt" in ended.err, game.round.merge) == (True, "merged")


@pytest.mark.slow
def test_a_terminal_lists_the_tests_and_asks_once(cli, world, live_server):
    game = world.pick_with_tests()
    site = {"LAUNCHPAD_URL": live_server.url, "LAUNCHPAD_KEY": world.creator.key}
    for answer, code, merge in [(b"n\n", 1, ""), (b"y\n", 0, "merged")]:
        keyboard, terminal = os.openpty()
        os.write(keyboard, answer)
        command = [sys.executable, "-m", "launchpad", "pick", "confirm", "quiz"]
        ended = subprocess.run(command, stdin=terminal, stderr=terminal, env=os.environ | site)
        os.close(terminal)
        with os.fdopen(keyboard, "rb", buffering=0) as screen:
            assert b"removed tests/old.txt" in screen.read(4096)
        world.run_clock()
        assert (ended.returncode, game.round.merge) == (code, merge)
