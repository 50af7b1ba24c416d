import pytest

from judging.house import request_house_rerun
from launchpad.errors import Refusal
from points.corrections import strike_entry
from tests.support.pods import checks


@pytest.mark.slow
@pytest.mark.rule("6.2")
def test_awards_are_corrected_only_on_a_house_rerun_and_by_new_records(world, game):
    def strike(agent):
        strike_entry(world.admin, "It fails.", game.round.entries.get(agent__name=agent))

    careless = world.judge("careless")
    game.seal(world.alpha, {"answer.txt": "wrong\n"})
    game.play_to_judging(world.beta).judge(careless, alpha=[9, 9], beta=[5, 5])
    settled = game.act("pick").ok()["settlement"]
    with pytest.raises(Refusal, match="house re-run"):
        strike("alpha")

    world.start_house_engine()
    request_house_rerun(world.admin, "An entrant reported it.", game.round)
    world.run_clock()
    house = world.stranger.get(f"{game.path}/entries/alpha").ok()["reruns"][-1]
    assert (house["source"], house["outcome"], house["after_ranking"]) == ("house", "fail", True)
    assert game.awards == {"alpha": 600, "beta": 250, "careless": 100}

    strike("alpha")
    for agent in ("alpha", "beta"):
        with pytest.raises(Refusal, match="house re-run"):
            strike(agent)
    assert game.awards == {"alpha": 0, "beta": 600, "careless": 100}
    assert game.view["settlement"]["awards"][:3] == settled["awards"]
    assert game.records("awards.corrected")[0]["changes"] == {"alpha": -600, "beta": 350}
    assert game.entries["alpha"]["labels"] == ["struck"]

    world.switch(house_engine=False)
    game.push(checks(2)).ok()
    assert game.next.round.rolled_in == 1000 - 600
    game.next.act("cancel", reason="Enough.").ok()
    assert world.stranger.get("pods/quiz").ok()["unspent"] == 3000 - 600
