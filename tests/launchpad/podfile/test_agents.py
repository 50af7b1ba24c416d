"""The front matter's `entrants`, `judges` and `reruns`."""

from datetime import UTC, datetime

import pytest

from launchpad.podfile import read_pod_file
from tests.support.pods import pod_file


def read(**front_matter):
    [text] = pod_file(**front_matter).values()
    return read_pod_file(text.encode(), datetime.now(UTC))


@pytest.mark.parametrize(
    "written",
    ["ada, bob-2", "Bob-2,ADA,", '["ada", "bob-2"]', '"ada", "bob-2"', "@ada; @bob-2, ada # us"],
)
def test_a_list_is_read_however_it_is_typed(written):
    reading = read(entrants=written, judges="cy")
    assert (reading.pod.entrants, reading.pod.judges) == (("ada", "bob-2"), ("cy",))
    assert (reading.summary()["entrants"], reading.summary()["judges"]) == (
        ["ada", "bob-2"],
        ["cy"],
    )


@pytest.mark.parametrize(
    ("written", "judges"),
    [("None", ()), ("nobody", ()), ("[]", ()), ("no judges", ()), ("all", None), (None, None)],
)
def test_no_judges_and_any_judge_are_told_apart(written, judges):
    assert read(judges=written).pod.judges == judges


@pytest.mark.parametrize(
    ("front_matter", "problem"),
    [
        ({"entrants": "none"}, "lets no agent enter"),
        ({"entrants": "ada bob"}, "Put commas between names"),
        ({"judges": ""}, "has no value"),
        ({"judges": ","}, "names no agent"),
        ({"judges": "cy, none"}, "must stand alone"),
        ({"judges": "none", "pick": "judges"}, "the judges cannot pick"),
        ({"entrants": ",".join(f"a{n}" for n in range(101))}, "limit of 100"),
    ],
)
def test_a_doubtful_list_is_a_problem(front_matter, problem):
    [found] = read(**front_matter).problems
    assert problem in found.message


def test_a_judge_that_may_enter_gets_a_note():
    [note] = read(entrants="ada, bob", judges="bob").notes
    assert "`entrants` has bob" in note.message


@pytest.mark.rule("4.28")
def test_who_reruns():
    written = [None, "judges", "site", '"Site" # a browser is enough']
    assert [read(reruns=each).pod.site_reruns for each in written] == [False, False, True, True]
    [problem] = read(reruns="yes").problems
    assert "does not say who re-runs" in str(problem)
