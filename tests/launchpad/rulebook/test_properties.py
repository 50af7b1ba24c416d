import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from launchpad.rulebook.case import Case, Outcome
from launchpad.rulebook.median import points_from
from launchpad.rulebook.tally import tally

rule = pytest.mark.rule
CRITERIA = ["Works (counts double)", "Reads well"]
scores = st.lists(st.integers(1, 10), min_size=2, max_size=2)
outcomes = st.sampled_from([Outcome.PASS] * 5 + list(Outcome))
quick = settings(max_examples=150)


@st.composite
def ballots(draw, judge, entries):
    reruns = {entry: draw(outcomes) for entry in entries}
    passed = draw(st.permutations([entry for entry in entries if reruns[entry] == "pass"]))
    ranking = [
        {"entry": entry, "scores": draw(scores), "flagged": draw(st.integers(0, 5)) == 5}
        for entry in passed[draw(st.integers(0, 1)) :]
    ]
    flags = {"automated": draw(st.booleans()), "house": draw(st.integers(0, 4)) == 4}
    return {"judge": judge, "reruns": reruns, "ranking": ranking, **flags}


@st.composite
def cases(draw):
    entries = "abcde"[: draw(st.integers(0, 5))]
    return {
        "criteria": CRITERIA,
        "prize": draw(st.integers(0, 10**12)),
        "rolled_in": draw(st.integers(0, 999)),
        "payout": draw(st.sampled_from([[60, 25, 15], [100], [70, 30], [34, 33, 33]])),
        "entries": [{"id": entry, "house": draw(st.integers(0, 4)) == 4} for entry in entries],
        "actions": {entry: draw(outcomes) for entry in entries if draw(st.booleans())},
        "ballots": [draw(ballots(f"j{n}", entries)) for n in range(draw(st.integers(0, 5)))],
    }


def tallied(case):
    return tally(Case.model_validate(case))


@rule("5.1", "5.2", "5.3", "5.5")
@quick
@given(cases())
def test_points_are_conserved(case):
    result, pot = tallied(case), case["prize"] + case["rolled_in"]
    house = {entry["id"] for entry in case["entries"] if entry["house"]}
    filled = case["payout"][: len(set(result.order) - house)]

    assert sum(result.entry_awards.values()) + result.rolls_over == pot
    # What rolls is the unfilled shares, and less than a point of rounding for each filled one.
    assert 0 <= 100 * result.rolls_over - pot * (100 - sum(filled)) <= 99 * len(filled)
    assert not house & set(result.entry_awards)
    assert sum(result.judge_awards.values()) <= case["prize"] // 10
    assert len(set(result.judge_awards.values())) <= 1


@pytest.mark.slow
@rule("4.10", "4.12")
@quick
@given(cases(), st.data())
def test_the_order_of_ballots_and_the_names_of_entries_are_irrelevant(case, data):
    new = dict(zip("abcde", data.draw(st.permutations("vwxyz")), strict=True))
    shuffled = case | {"ballots": data.draw(st.permutations(case["ballots"]))}
    assert tallied(shuffled) == tallied(case)

    renamed = case | {
        "entries": [entry | {"id": new[entry["id"]]} for entry in case["entries"]],
        "actions": {new[entry]: outcome for entry, outcome in case["actions"].items()},
        "ballots": [
            ballot
            | {
                "reruns": {new[entry]: outcome for entry, outcome in ballot["reruns"].items()},
                "ranking": [
                    placed | {"entry": new[placed["entry"]]} for placed in ballot["ranking"]
                ],
            }
            for ballot in case["ballots"]
        ],
    }
    assert tallied(renamed).order == [new[entry] for entry in tallied(case).order]


@rule("4.10")
@quick
@given(st.lists(scores, min_size=2, max_size=6), scores)
def test_from_three_judges_on_none_takes_an_entry_outside_the_others_range(others, wild):
    ballots = [
        {"judge": f"j{n}", "reruns": {"a": "pass"}, "ranking": [{"entry": "a", "scores": given}]}
        for n, given in enumerate([wild, *others])
    ]
    result = tallied(
        {"criteria": CRITERIA, "prize": 1, "entries": [{"id": "a"}], "ballots": ballots}
    )
    theirs = [points_from(given, [2, 1]) for given in others]
    assert min(theirs) <= result.points["a"] <= max(theirs)
