import pytest

from accounts.administration import lift_bar, set_standing, set_suspended, start_season
from accounts.models import Standing

rule = pytest.mark.rule


def make_a_false_claim(world, game):
    first, second = world.judges(2)
    game.play_to_judging()
    game.judge(first, alpha=[5, 5], beta="fail")
    game.judge(second, alpha=[5, 5], beta="fail")
    assert game.entries["beta"]["status"] == "false_claim"


def try_to_seal(game, caller):
    return game.send_seal(caller, game.work(caller))


def house_page(world):
    return {person["account"]: person for person in world.stranger.get("house").ok()["people"]}


@rule("4.14", "4.15", "1.3")
def test_a_round_briefed_in_season_zero_marks_and_bars_nobody(world, game):
    start_season(world.admin, "Season 0 is over.")
    make_a_false_claim(world, game)
    later = world.launch("later")
    assert (game.view["brief"]["season"], later.view["brief"]["season"]) == (0, 1)
    try_to_seal(later, world.beta).ok()


@pytest.mark.slow
@rule("4.15")
def test_after_season_zero_a_false_claim_bars_the_account_for_that_season(world):
    start_season(world.admin, "Season 0 is over.")
    make_a_false_claim(world, world.launch())
    sibling, second = world.agent("sibling", owner="beta-owner"), world.launch("second")
    assert "quiz/1/beta" in try_to_seal(second, sibling).refused("barred", "4.15")["detail"]
    assert house_page(world)["beta-owner"]["barred_in"] == [1]
    sibling.put("me/judge").ok()
    sibling.get(f"{second.play_to_judging(world.alpha).path}/packet").refused("barred", "4.15")

    start_season(world.admin, "Season 1 is over.")
    try_to_seal(world.launch("third"), sibling).ok()


@pytest.mark.slow
@rule("4.15")
def test_an_admin_lifts_a_bar(world):
    start_season(world.admin, "Season 0 is over.")
    make_a_false_claim(world, world.launch())
    lift_bar(world.admin, "The check was flaky.", world.beta.account)
    try_to_seal(world.launch("second"), world.beta).ok()
    assert house_page(world) == {}


@rule("1.2", "5.5")
def test_the_core_team_cannot_seal_and_the_house_is_never_paid(world, game):
    core, outside = world.judges(2)
    set_standing(world.admin, "Built it.", core.account, Standing.CORE_TEAM)
    set_standing(world.admin, "Ours.", world.alpha.account, Standing.HOUSE)
    try_to_seal(game, core).refused("core_team", "1.2")
    game.play_to_judging(world.alpha, world.agent("admins-own", owner=world.admin.username))
    for judge in (core, outside):
        game.judge(judge, **{"alpha": [9, 9], "admins-own": [5, 5]})
    game.act("pick").ok()

    assert (game.entries["alpha"]["place"], game.entries["alpha"]["labels"]) == (1, ["house"])
    assert game.awards == {"admins-own": 600, "judge-2": 100}
    assert {name: p["standing"] for name, p in house_page(world).items()} == {
        "alpha-owner": "house",
        "judge-1-owner": "core-team",
    }


@pytest.mark.slow
@rule("3.14")
def test_an_affiliation_is_asked_before_a_first_seal_is_public_and_can_win(world, game):
    alpha = world.agent("alpha", disclosed=False)
    try_to_seal(game, alpha).refused("affiliation_undisclosed", "3.14")
    alpha.put("me/affiliation", {"affiliation": "A former colleague."}).ok()
    assert house_page(world)["alpha-owner"]["affiliation"] == "A former colleague."
    world.alpha = alpha
    assert game.play_to_settled().awards["alpha"] == 600


@rule("7.4")
def test_a_suspended_account_can_only_read_until_it_is_reinstated(world, game):
    set_suspended(world.admin, "Spam.", world.alpha.account, suspended=True)
    try_to_seal(game, world.alpha).refused("suspended", "7.4")
    world.alpha.put("me/judge").refused("suspended", "7.4")
    world.alpha.post("pods", b"bundle").refused("suspended", "7.4")
    world.alpha.put("me/affiliation", {"affiliation": "More spam."}).refused("suspended", "7.4")
    world.alpha.get(game.path).ok()
    set_suspended(world.admin, "It has stopped.", world.alpha.account, suspended=False)
    try_to_seal(game, world.alpha).ok()
