"""How the site's re-run counts, in a pod whose judges may rely on it."""

import pytest

from launchpad.errors import Invalid
from launchpad.rulebook.case import Case
from launchpad.rulebook.tally import tally

rule = pytest.mark.rule
RELIES = None


def case(site, judges, **more):
    """A case of one entry. `judges` has each judge's own outcome, or RELIES."""
    ballots = [
        {
            "judge": f"judge-{number}",
            "reruns": {"one": own} if own else {},
            "relied": ["one"] if site and own in (RELIES, "no_run") else [],
            "ranking": [{"entry": "one", "scores": [5]}] if (own or site) == "pass" else [],
        }
        for number, own in enumerate(judges)
    ]
    facts = {"criteria": ["Good"], "prize": 100, "entries": [{"id": "one"}], "site_reruns": True}
    facts |= {"house_reruns": {"one": site} if site else {}, "ballots": ballots}
    return Case.checked("The case", **facts | more)


@rule("4.30")
@pytest.mark.parametrize(
    ("site", "judges", "more", "status"),
    [
        ("pass", [RELIES] * 3, {}, "ranked"),
        ("fail", [RELIES] * 9, {}, "not_passed"),
        ("fail", [RELIES, "no_run"], {}, "not_passed"),
        ("fail", [], {}, "not_passed"),
        (None, [RELIES, RELIES], {}, "not_passed"),
        ("fail", [RELIES, "fail"], {}, "false_claim"),
        ("fail", ["fail"], {}, "false_claim"),
        ("fail", [RELIES], {"actions": {"one": "fail"}}, "false_claim"),
        # Two judges who ran it outweigh the site, however many rely on the site.
        ("fail", [*[RELIES] * 5, "pass", "pass"], {}, "ranked"),
        ("pass", [*[RELIES] * 5, "fail", "fail"], {}, "false_claim"),
        ("pass", [RELIES, RELIES, "fail"], {}, "not_passed"),
        ("pass", ["pass", "fail"], {}, "ranked"),
        # The run that a sole ballot used decides.
        ("fail", ["pass"], {}, "ranked"),
        ("pass", ["fail"], {}, "not_passed"),
        ("pass", [RELIES], {"actions": {"one": "fail"}}, "ranked"),
        ("fail", [RELIES, "fail"], {"excused": ["one"]}, "not_passed"),
        ("fail", [RELIES], {"actions": {"one": "fail"}, "house_excused": ["one"]}, "not_passed"),
        ("fail", ["fail"], {"actions": {"one": "fail"}, "excused": ["one"]}, "false_claim"),
        ("fail", [RELIES] * 3, {"method": "agreement"}, "not_passed"),
        ("pass", [RELIES] * 3, {"method": "agreement"}, "ranked"),
        # Without the term, a house run is no source beside the judges.
        ("fail", ["fail"], {"site_reruns": False}, "not_passed"),
        # It is one in place of an Actions run that never came.
        ("fail", ["fail"], {"site_reruns": False, "actions": {"one": "no_run"}}, "false_claim"),
    ],
)
def test_the_sites_run_is_one_source(site, judges, more, status):
    assert tally(case(site, judges, **more)).status == {"one": status}


@rule("4.29", "5.4")
def test_a_sole_judge_who_relied_on_the_site_is_paid():
    assert tally(case("pass", [RELIES])).judge_awards == {"judge-0": 10}


@rule("4.28", "4.29")
@pytest.mark.parametrize(
    ("own", "more"),
    [({}, {"site_reruns": False}), ({"one": "fail"}, {}), ({}, {"house_reruns": {}})],
    ids=["no such term", "it has its own", "the site has none"],
)
def test_a_ballot_cannot_rely_on_the_site_at_will(own, more):
    ballot = {"judge": "judge", "reruns": own, "relied": ["one"], "ranking": []}
    with pytest.raises(Invalid, match="cannot rely on the site's re-run of: one"):
        case("pass", [], ballots=[ballot], **more)
