from datetime import timedelta

import pytest

from rounds.models import Round
from tests.launchpad.gate.pods import PASS, check
from tests.support.pods import CHECK, checks, pod_file

rule = pytest.mark.rule


@rule("2.5", "2.6")
def test_a_round_opens_at_the_latest_of_its_conditions_and_says_what_it_waits_for(world):
    game = world.launch(files={}, brief_hours=2, opens_at="2030-03-01T17:00:00+02:00")
    game.act("publish").ok()
    assert all(what in game.view["next"] for what in ("brief window", "opening time", "checks"))
    world.jump(hours=2)
    assert "brief window" not in game.view["next"]
    world.jump(hours=5)
    assert game.view["next"] == "It waits for its checks to be pushed to the default branch."

    head = game.push(checks(1)).ok()["pod"]["head"]
    assert (game.phase, game.round.base) == ("building", head)
    assert game.deadlines.build == world.now + timedelta(hours=48)
    game.push({"later.txt": "later"}).ok()
    assert game.round.base == head


@rule("2.6")
@pytest.mark.parametrize(("build_hours", "brief_hours"), [(None, 24), (0.5, 0.5)])
def test_the_brief_window_is_a_day_or_the_build_window(world, build_hours, brief_hours):
    game = world.launch(brief_hours=None, build_hours=build_hours)
    world.jump(hours=brief_hours, seconds=-1)
    assert game.phase == "briefed"
    world.jump(seconds=1)
    assert game.phase == "building"


@pytest.mark.slow
@rule("2.5")
def test_a_round_waits_for_the_previous_one(game):
    game.push(checks(2)).ok()
    game.next.act("publish").ok()
    assert game.next.view["next"] == "It waits for round 1 to settle."
    assert game.play_to_settled().next.phase == "building"


@rule("2.5")
def test_a_broken_check_file_holds_the_round(world):
    game = world.launch(files={".launchpad/checks/round-1/check.json": '{"name": "no run"}'})
    assert game.phase == "briefed"
    assert "check.json" in game.view["next"]


@pytest.mark.slow
@rule("2.5")
@pytest.mark.parametrize(
    "files",
    [
        checks(1, "echo no report"),
        checks(1, "no-such-program"),
        checks(1, "echo '{\"tests\": []}' >$LAUNCHPAD_GATE_OUT"),
        checks(1) | check(PASS, tests=["another name"]),
        checks(1, CHECK.replace("answers", "'$(cat /proc/sys/kernel/random/uuid)'")),
        checks(1) | check("", round=2),
    ],
)
def test_whatever_pod_check_reports_holds_the_round_until_it_is_fixed(world, launchpad, files):
    world.start_house_engine()
    game = world.launch(files=files)
    [problem] = launchpad("pod", "check", "quiz", "--json").json["problems"]
    assert game.view["next"].startswith(f"It waits for a push that fixes this: {problem[:50]}")
    game.push(checks(1) | checks(2)).ok()
    assert game.phase == "building"


@pytest.mark.slow
@rule("2.5")
def test_the_check_of_a_round_with_no_winner_holds_the_next_until_it_is_removed(world, launchpad):
    game = world.launch(files=checks(1) | checks(2))
    world.start_house_engine()
    game.next.act("publish").ok()
    assert game.next.view["next"] == "It waits for round 1 to settle."
    game.pass_deadline("reveal")
    assert "`git rm -r .launchpad/checks/round-1`" in game.next.view["next"]
    game.push(dict.fromkeys(checks(1))).ok()
    assert (game.next.phase, launchpad("pod", "check", "quiz").code) == ("building", 0)


@pytest.mark.slow
@rule("2.5")
def test_a_push_of_the_same_commit_has_a_held_round_tried_again(world, cli):
    game = world.launch(brief_hours=1)
    Round.objects.update(check_problems=["It ran out of time on a busy machine."])
    world.jump(hours=1)
    assert game.phase == "briefed"
    assert cli(world.creator, "pod", "push", "quiz", "--pod", "quiz").code == 0
    world.run_clock()
    assert game.phase == "building"


@pytest.mark.slow
def test_a_held_round_says_that_a_new_runner_cannot_help_it(world):
    world.start_house_engine()
    game = world.launch(files=checks(1, "no-such-program"))
    game.push(pod_file(runner=f"sha256:{'0' * 64}")).ok()
    assert "cancel it" in game.view["notes"][0]


def test_a_site_that_cannot_run_the_checks_opens_the_round_and_says_so(
    world, monkeypatch, tmp_path
):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/no-engine")
    world.switch(house_engine=True)
    game = world.launch(runner=f"example.invalid/runner@sha256:{'0' * 64}")
    assert game.phase == "building"
    assert game.view["notes"][0].startswith("The site could not try these checks.")


@pytest.mark.slow
@rule("2.11", "5.2")
def test_cancelled_rounds_roll_their_prizes_with_what_had_rolled_in(world):
    first = world.launch(prizes=[1000, 20, 3, 400], files=checks(1) | checks(2) | checks(4))
    second, third, fourth = first.next, first.next.next, first.next.next.next
    third.act("cancel", reason="Not needed.").ok()
    first.play_to_settled()
    assert second.round.rolled_in == 150
    assert "A mistake." in second.act("cancel", reason="A mistake.").ok()["next"]
    assert (fourth.phase, fourth.round.rolled_in) == ("building", 150 + 20 + 3)
    assert fourth.view["notes"][-1].startswith("Round 2 was cancelled, yet its checks")


@rule("2.11")
def test_a_round_with_a_seal_cannot_be_cancelled(world, game):
    game.seal(world.alpha)
    game.act("cancel", reason="Second thoughts.").refused("round_has_seals", "2.11")
