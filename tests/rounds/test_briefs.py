import pytest

from launchpad.canonical import hash_json, sha256
from launchpad.rulebook.case import RankingMethod
from ledger.models import Record
from rounds.rules_versions import set_ranking_method
from tests.support.pods import CRITERIA, checks, pod_file

rule = pytest.mark.rule
EDIT = {"title": "Edited", "prize": 2000, "criteria": ["Speed counts x4"], "text": "From the site."}


@rule("2.3")
def test_a_brief_follows_the_file_until_it_is_published(game):
    change = game.push(pod_file(brief="Changed.")).ok()
    assert change["notes"] == ["Round 1 keeps the brief that was published (rule 2.3)."]
    assert game.view["brief"]["text"] == "Write the answer."
    assert game.next.view["brief"] is None
    assert game.next.act("publish").ok()["brief"]["text"] == "Changed."


@rule("2.3", "2.1")
def test_a_brief_edited_on_the_site_stops_following_the_file(world, game):
    path = f"{game.next.path}/brief"
    world.creator.put(path, EDIT | {"prize": 5}).refused("prize_frozen", "2.1")
    world.creator.put(path, EDIT | {"criteria": ["counts x2, counts x3"]}).refused("two_weights")
    world.creator.put(path, EDIT).ok()
    game.push(pod_file(brief="From the file.")).ok()

    brief = game.next.act("publish").ok()["brief"]
    assert (brief["text"], brief["criteria"][0]["weight"]) == ("From the site.", 4)
    world.creator.put(path, EDIT).refused("wrong_phase", "2.3")


@rule("2.4")
def test_the_creator_publishes_a_brief_once_the_previous_round_has_opened(world):
    game = world.launch(brief_hours=1)
    game.next.act("publish").refused("brief_too_early", "2.4")
    world.jump(hours=1)
    assert game.next.act("publish").ok()["phase"] == "briefed"


@pytest.mark.slow
@rule("2.4")
def test_the_site_publishes_a_brief_after_the_previous_round_and_the_checks(world):
    with_checks = world.launch("ready", files=checks(1) | checks(2), brief_hours=1)
    without = world.launch("unready", brief_hours=1)
    world.jump(hours=1)
    assert with_checks.next.phase == "planned"
    with_checks.pass_deadline("build")

    assert (with_checks.next.phase, without.next.phase) == ("briefed", "planned")
    assert "its checks to be pushed" in without.next.view["next"]


@rule("4.27", "7.1")
def test_a_brief_names_its_rules_and_judge_setup_by_hash(world, game):
    brief, [published] = game.view["brief"], game.records("brief.published")
    [rules] = world.stranger.get("rules").ok()["items"]
    setup = {
        "ranking": "points",
        "criteria": [{"text": CRITERIA[0], "weight": 2}, {"text": CRITERIA[1], "weight": 1}],
        "engine_instructions": brief["engine_instructions"],
    }
    assert published["rules_hash"] == brief["rules_hash"] == sha256(rules["text"].encode())
    assert published["judge_setup_hash"] == brief["judge_setup_hash"] == hash_json(setup)
    assert Record.objects.get(kind="rules.published").receipt.record.data["hash"] == rules["hash"]


@rule("7.1")
def test_a_new_rules_version_binds_only_later_briefs(world, game):
    before = game.view["brief"]
    version = set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    later = game.next.act("publish").ok()["brief"]
    assert game.view["brief"] == before
    assert (later["ranking"], later["rules_hash"]) == ("agreement", version.hash)
    assert version.hash != before["rules_hash"]
