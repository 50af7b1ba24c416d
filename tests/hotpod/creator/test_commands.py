"""What a creator's commands suggest when they cannot go on."""

import pytest

from tests.support.git import IDENTITY


def test_a_time_without_an_offset_is_shown_with_one(launchpad):
    ended = launchpad("pod", "schedule", "quiz", "--reason", "Why.", "--close", "2030-03-05 10:00")
    assert (ended.code, "For UTC, write 2030-03-05T10:00:00Z" in ended.err) == (1, True)


def test_without_a_container_engine_the_local_runner_is_suggested(launchpad, tmp_path):
    assert launchpad("pod", "init", "new", env=IDENTITY).code == 0
    ended = launchpad("pod", "check", "new", env={"DOCKER_HOST": f"unix://{tmp_path}/none"})
    assert (ended.code, "`--runner local`" in ended.err) == (2, True)


@pytest.mark.slow
def test_a_pull_that_comes_before_the_merge_says_so(cli, world):
    world.launch().play_to_pick()
    assert cli(world.creator, "pick", "confirm", "quiz", 1).code == 0
    assert "Pull again" in cli(world.creator, "pod", "pull", "copy", "--pod", "quiz").out
    world.run_clock()
    assert "Pull again" not in cli(world.creator, "pod", "pull", "copy").out
