import io

import pytest

from launchpad.sealing.chain import QUICKNET
from launchpad.verify import verify_evidence
from tests.verify.forgery import Forgery, evidence_of, members_of


@pytest.mark.slow
@pytest.mark.rule("7.2")
@pytest.mark.parametrize(
    ("kind", "order", "part", "finding"),
    [
        ("usual", "alpha beta", "proved", "1 published change"),
        ("withheld", "beta alpha", "proved", "The pick (overridden)"),
        ("drawn", "alpha", "proved", "The pick (silence)"),
        ("judges_decide", "alpha beta", "not_proved", "house or core team, so unpaid: alpha"),
        ("ranked_alone", "beta", "proved", "The pick (ranked alone)"),
        ("handed_back", "beta alpha", "proved", "by GitHub Actions (3)"),
        ("agreed", "alpha", "proved", "Ranking by agreement"),
        ("tied", "beta alpha", "warnings", "broke a tie in favour of judge-2"),
        ("drawn", "alpha", "proved", "the draw of 5 candidates"),
        ("fallen_back", "alpha beta", "not_proved", "those it put out: gamma"),
        ("withheld", "beta alpha", "not_proved", "as its ballot is withheld"),
        ("ranked_alone", "beta", "warnings", "withheld the base: A leaked key."),
        ("withheld", "beta alpha", "proved", "Out of 2 deposits, one opens"),
        ("usual", "alpha beta", "proved", "no place to: gamma (false claim)"),
        ("held_open", "beta alpha", "proved", "2 published changes"),
        ("empty", "", "proved", "1,000 left to roll over"),
        ("corrected", "alpha beta", "warnings", "took back the points of alpha"),
        ("corrected/3", "", "proved", "2,400 rolled in"),
    ],
)
def test_an_honest_round_verifies_to_what_the_site_paid(played, kind, order, part, finding):
    round = played(kind)
    report = verify_evidence(io.BytesIO(round.evidence))
    assert report.order == order.split()
    assert report.entry_awards | report.judge_awards == round.awards
    assert "clock" not in "".join(report.warnings)
    assert finding in "\n".join(getattr(report, part))


def test_a_beacon_of_the_sites_own_is_called_out(played):
    report = verify_evidence(io.BytesIO(played("usual").evidence))
    assert not report.quicknet
    assert ["not drand quicknet" in warning for warning in report.warnings] == [True]


def test_quicknet_is_not(world, settings):
    settings.DRAND_CHAIN = QUICKNET  # With no deposit, no relay is asked.
    game = world.launch()
    game.pass_deadline("build")
    report = verify_evidence(io.BytesIO(evidence_of(game)))
    assert (report.quicknet, report.warnings) == (True, [])


def test_the_evidence_is_the_same_bytes_whatever_happens_elsewhere(world, game):
    game.pass_deadline("build")
    before = evidence_of(game)
    world.judge("newcomer")
    game.next.act("publish").ok()
    world.jump(hours=5)
    assert world.stranger.get(f"{game.path}/evidence").content == before


def test_a_deposit_that_was_replaced_is_not_published(played):
    round = played("usual")
    taken_back, _, standing, *_ = (receipt.record.data for receipt in round.receipts)
    assert standing["replaces"] == taken_back["commitment"]
    assert f"files/{standing['deposit']}" in members_of(round.evidence)
    assert f"files/{taken_back['deposit']}" not in members_of(round.evidence)


def test_the_forgers_tools_change_nothing_by_themselves(played):
    evidence = played("usual").evidence
    (forgery := Forgery(evidence)).recount()
    assert members_of(forgery.signed().getvalue()) == members_of(evidence)
