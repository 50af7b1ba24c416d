from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest

from hotpod.clock.heartbeat import beat
from ledger.models import Chain

rule = pytest.mark.rule
HOUR = timedelta(hours=1)


def move_build(game, to):
    return game.act("schedule", reason="Asked for.", build_deadline=to.isoformat())


@rule("3.7", "2.9")
def test_the_build_deadline_moves_freely_then_earlier_then_not_at_all(world, game):
    before = game.deadlines
    move_build(game, before.build + 2 * HOUR).ok()
    assert vars(game.deadlines) == {name: at + 2 * HOUR for name, at in vars(before).items()}

    game.seal(world.alpha, deposit=b"")
    move_build(game, before.build + 3 * HOUR).refused("build_deadline_fixed", "3.7")
    move_build(game, before.build + HOUR).ok()

    game.seal(world.beta)
    move_build(game, before.build).refused("build_deadline_fixed", "3.7")
    game.send_seal(world.beta, game.work(world.beta), b"", replace=True).ok()
    move_build(game, before.build).refused("build_deadline_fixed", "3.7")

    changes = game.view["schedule_changes"]
    assert [change["moves"]["build"]["to"] for change in changes] == [
        "2030-03-03T14:00:00Z",
        "2030-03-03T13:00:00Z",
    ]
    assert [record["reason"] for record in game.records("schedule.changed")] == ["Asked for."] * 2


@rule("2.9", "3.7")
def test_no_deadline_moves_into_the_past_and_a_passed_one_stays(world, game):
    move_build(game, world.now).refused("deadline_in_the_past", "2.9")
    world.jump(game.deadlines.build, clock=False)
    move_build(game, world.now + HOUR).refused("build_deadline_fixed", "3.7")


@pytest.mark.parametrize("zone", ["America/New_York", "Asia/Kolkata", "Pacific/Auckland"])
def test_an_unchanged_save_keeps_the_instant_and_the_ledger_in_any_zone(world, zone):
    game = world.launch(build_hours=24 * 45)  # Across a change of the clocks in both hemispheres.
    before, head = game.deadlines, Chain.objects.get(name="pod/quiz").head
    times = {"build_deadline": before.build, "close": before.pick}
    game.act(
        "schedule",
        reason="Same.",
        **{k: at.astimezone(ZoneInfo(zone)).isoformat() for k, at in times.items()},
    ).ok()
    assert (game.deadlines, Chain.objects.get(name="pod/quiz").head) == (before, head)


@pytest.mark.parametrize(
    "time", ["2030-03-04T12:00:00", "9999-12-31T23:59:59Z", "0001-01-01T00:00:00+10:00"]
)
def test_a_time_with_no_offset_or_out_of_range_is_refused(game, time):
    before = game.deadlines
    assert game.act("schedule", reason="Bad.", build_deadline=time).status in (409, 422)
    assert game.deadlines == before


@rule("4.22", "4.17")
def test_shortening_warns_first_and_the_close_moves_if_the_ranking_is_late(world, game):
    first, _ = world.judges(2)
    game.play_to_judging()
    close = world.now + 2 * HOUR
    request = {"reason": "Everyone is here.", "close": close.isoformat()}
    assert (
        "can still move"
        in game.act("schedule", **request).refused("warning_not_accepted", "4.22")["detail"]
    )
    game.act("schedule", **request, accept_warning=True).ok()
    assert game.deadlines.judges == game.deadlines.pick == close

    game.judge(first, alpha=[9, 9], beta=[5, 5])
    world.jump(close)
    assert (game.phase, game.deadlines.pick) == ("picking", close + HOUR)
    assert list(game.view["schedule_changes"][-1]["moves"]) == ["pick"]


@rule("4.22", "4.3")
@pytest.mark.parametrize("hours", [0.9, 1000])
def test_shortening_leaves_the_judges_an_hour_and_never_lengthens(world, game, hours):
    close = (game.play_to_judging().world.now + hours * HOUR).isoformat()
    game.act("schedule", reason="Soon.", close=close, accept_warning=True).refused(
        "close_out_of_range", "4.22"
    )


@rule("2.10")
def test_an_outage_is_given_back_once_and_never_moves_the_build_deadline(world, game):
    game.seal(world.alpha, deposit=b"")
    before = game.deadlines
    world.jump(before.build - HOUR)
    beat()
    world.jump(before.reveal + HOUR, clock=False)
    beat()
    beat()
    world.run_clock()

    assert game.deadlines.build == before.build
    assert game.deadlines.reveal == world.now + 12 * HOUR
    assert game.deadlines.pick == before.pick + 13 * HOUR
    assert len(game.view["schedule_changes"]) == 1
    game.reveal(world.alpha).ok()


@rule("2.10")
def test_an_outage_before_the_build_deadline_changes_nothing(world, game):
    beat()
    world.jump(hours=5, clock=False)
    beat()
    assert game.view["schedule_changes"] == []
