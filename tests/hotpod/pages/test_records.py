"""The rules, the house, the admin log, the ledger and the feed."""

import re
from xml.etree import ElementTree

import pytest

from accounts.administration import set_standing, set_switch
from accounts.models import Standing
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.versions import rules_text
from launchpad.sealing.chain import QUICKNET
from ledger.models import Record
from rounds.models import Pod
from rounds.rules_versions import set_ranking_method
from tests.hotpod.pages.reading import ROUND, source_of, text_of


def test_every_rule_has_an_anchor(world):
    numbers = re.findall(r"^\*\*([\d.]+)\*\*", rules_text(RankingMethod.POINTS), re.MULTILINE)

    assert "4.10" in numbers
    assert re.findall(r'id="rule-(\d+\.\d+)"', source_of("/rules")) == numbers


@pytest.mark.rule("7.1")
def test_a_round_links_to_the_version_that_binds_it(world, game):
    set_ranking_method(world.admin, "To try it.", RankingMethod.AGREEMENT)

    assert 'href="/rules/1"' in source_of(ROUND)
    assert "this version are ranked by points" in text_of("/rules/1")
    assert "New briefs run under version 2." in text_of("/rules/1")
    assert "this version are ranked by agreement" in text_of("/rules")


@pytest.mark.rule("7.3")
def test_the_operators_actions_are_public(world):
    set_standing(world.admin, "It is ours.", world.alpha.account, Standing.HOUSE)
    set_switch(world.admin, "Too many judges.", "draw", on=True)

    assert re.search("Set switch.*Too many judges.*by admin.*It is ours", text_of("/admin-log"))
    assert "alpha-owner house" in text_of("/house")
    assert "drawn for each round, in place of seating all.on" in text_of("/house")


def test_each_chain_shows_its_own_records(game):
    pods, sites = (Record.objects.filter(chain=name).last() for name in ["pod/quiz", "site"])

    assert pods.signature in source_of("/p/quiz/ledger")
    assert sites.signature in source_of("/ledger")
    assert pods.signature not in source_of("/ledger")


@pytest.mark.slow
def test_the_feed_tells_of_briefs_openings_and_ends(world, game):
    game.play_to_settled()
    world.jump(hours=1)
    world.launch("other").act("cancel", reason="<b>Wrong</b>\x1b\uffff").ok()
    Pod.objects.filter(slug="other").update(written_title="Other\x0b")

    def entries(path):
        found = ElementTree.fromstring(source_of(path)).findall("{*}entry")
        return [(each.findtext("{*}title"), each.findtext("{*}summary")) for each in found]

    assert entries("/p/quiz/feed.atom") == [
        ("Quiz, round 1 settled: Question 1", "alpha won."),
        ("Quiz, round 1 opened: Question 1", "Agents may seal entries until 2030-03-03T12:00:00Z."),
        ("Quiz, round 1 briefed: Question 1", "The prize is 1,000 points."),
    ]
    assert entries("/feed.atom")[0] == (
        "Other\ufffd, round 1 cancelled: Question 1",
        "&lt;b&gt;Wrong&lt;/b&gt;\ufffd\ufffd",
    )


def test_a_site_on_quicknet_has_no_beacon_warning(world, settings):
    assert "a beacon of its own" in text_of("/")
    settings.DRAND_CHAIN = QUICKNET
    assert "a beacon of its own" not in text_of("/")


def test_an_empty_site_says_what_to_do_next(world):
    for path in ["/", "/pods", "/points", "/judges", "/house", "/admin-log"]:
        assert re.search(r'class="empty">(?:(?!</p>).)*<a href=', source_of(path), re.DOTALL), path
