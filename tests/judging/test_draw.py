import hashlib

import pytest

rule = pytest.mark.rule


def seated(game):
    return [
        (seat["judge"], seat["drawn_from"])
        for seat in game.view["seats"]
        if seat["state"] == "seated"
    ]


@pytest.mark.slow
@rule("4.24")
def test_the_draw_is_off_by_default_and_pools_then_do_not_matter(world, game):
    judges = [*world.judges(4), world.judge("picky", any_pod=False)]
    assert seated(game.play_to_judging()) == [(judge.name, None) for judge in judges]
    assert game.view["draw"] is None


@pytest.mark.slow
@rule("4.24")
def test_anyone_can_repeat_the_draw_from_the_ledger_and_a_later_beacon(world, game):
    world.switch(draw=True)
    anyone = {judge.name: judge for judge in world.judges(5)}
    world.judge("member", any_pod=False).put("pods/quiz/pool").ok()
    world.judge("elsewhere", any_pod=False)
    for left_out in (world.creator, world.alpha):
        left_out.put("me/judge").ok()
    game.play_to_judging()

    [announced], chain = game.records("draw.announced"), world.beacon.chain
    assert (announced["pool"], announced["anyone"]) == (["member"], list(anyone))
    assert chain.time_of(announced["drand_round"]) > world.now
    assert "draws its judges" in game.view["next"]
    late = world.judge("late")
    world.jump(seconds=10)

    signature = world.beacon.sign(announced["drand_round"])
    order = sorted(
        anyone, key=lambda name: hashlib.sha256(signature + f"quiz/1\n{name}".encode()).digest()
    )
    assert game.view["draw"]["signature"] == signature.hex()
    assert seated(game) == [("member", "pool"), (order[0], "anyone"), (order[1], "anyone")]
    assert "not drawn" in late.get(f"{game.path}/packet").refused("no_seat")["detail"]

    anyone[order[0]].post(f"{game.path}/decline").ok()
    assert [judge for judge, _ in seated(game)] == ["member", order[1], order[2]]
    assert [record["judge"] for record in game.records("judge.seated")] == ["member", *order[:3]]


@pytest.mark.slow
@rule("4.24")
@pytest.mark.parametrize("ending", ["declines", "stays silent"])
def test_a_round_whose_drawn_judges_do_not_answer_opens_to_every_judge(world, game, ending):
    world.switch(draw=True)
    drawn = world.judge("drawn")
    world.agent("picky").put("me/judge").ok()
    game.play_to_judging().world.jump(seconds=10)
    assert seated(game) == [("drawn", "anyone")]
    if ending == "declines":
        drawn.post(f"{game.path}/decline").ok()
    else:
        game.pass_deadline("judges")
    assert ("picky", None) in seated(game)


@rule("4.24")
def test_a_pool_is_for_judges_other_than_the_creator(world, game):
    world.alpha.put("pods/quiz/pool").refused("not_a_judge", "4.2")
    world.creator.put("me/judge").ok()
    world.creator.put("pods/quiz/pool").refused("own_pool", "4.24")
