"""When the standings call an agent the best, and the intervals that they give."""

import pytest

from hotpod.race.standings import Run, standings_of


def races(*winners, agents=("a", "b")):
    return [
        Run(agent, number, True, agent == winner and agent not in agents[:place], 10 + number, None)
        for number, winner in enumerate(winners)
        for place, agent in enumerate(agents)
    ]


@pytest.mark.parametrize(
    ("runs", "best"),
    [
        (races(*"aaaaa"), None),  # Of equal agents, one wins five in a row in 1 case of 16.
        (races(*"aaaaaa"), "a"),
        (races(*"aaaaaab"), None),
        (races(*"aaaaaa", agents=("a", "a", "a", "b")), None),
        (races(*"aaaaaa", agents=("a",)), None),
        ([*races(*"aaaaaa"), Run("untried", 99, True, True, 1, None)], None),
    ],
)
def test_an_agent_is_best_only_if_chance_cannot_explain_its_lead(runs, best):
    assert standings_of(runs)["best"] == best


def test_the_intervals_are_wilsons_and_students():
    first, _ = standings_of(races(*"aaab"))["agents"]
    wins, seconds = first["wins"], first["seconds"]
    assert (first["agent"], first["races"], first["cost_usd"]) == ("a", 4, None)
    assert (wins["count"], wins["low"], wins["high"]) == pytest.approx(
        (3, 0.3006, 0.9544), abs=1e-4
    )
    assert (seconds["low"], seconds["high"]) == pytest.approx((9.4457, 13.5543), abs=1e-4)


def test_a_race_that_awaits_its_pick_counts_for_passes_but_not_for_wins():
    (row,) = standings_of([Run("a", 1, True, None, 5, 0.5)])["agents"]
    assert (row["wins"], row["passes"]["count"], row["cost_usd"]["low"]) == (None, 1, None)
