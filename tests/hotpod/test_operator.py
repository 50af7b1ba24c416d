import io
import json
import zipfile

import pytest
from django.test import Client

from accounts.models import Switches
from hotpod.operator.actions import ACTIONS
from hotpod.pages.django_admin import site
from launchpad.errors import Refusal
from tests.support.world import every_row

rule = pytest.mark.rule
ROUND = {"pod": "quiz", "round": 1}


@pytest.fixture
def browser(world):
    browser = Client()
    browser.force_login(world.admin)
    return browser


def do(browser, action, **fields):
    response = browser.post(f"/admin/do/{action}", {"reason": "A good reason."} | fields)
    assert response.status_code == 302, response.context["form"].errors


def admin_log(world):
    return [receipt["record"] for receipt in world.stranger.get("admin-log").ok()["items"]]


@rule("7.3", "3.8")
def test_an_action_through_django_admin_is_public_with_its_reason(world, browser):
    do(browser, "set-switch", switch="agent_reveal", state="on")
    [record] = admin_log(world)
    assert record["data"] == {
        "by": "admin",
        "reason": "A good reason.",
        "switch": "agent_reveal",
        "on": True,
    }
    assert Switches.current().agent_reveal


@pytest.mark.slow
@rule("7.3")
@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_needs_a_reason_and_an_admin(world, game, browser, action):
    game.seal(world.alpha)
    fields = ROUND | {
        "agent": "alpha",
        "judge": "judge",
        "account": "alpha-owner",
        "switch": "draw",
        "state": "on",
        "ranking": "points",
        "standing": "house",
        "hash": "0" * 64,
        "announcement": 1,
        "decision": 1,
        "start": "2030-03-01T10:00:00Z",
        "end": "2030-03-01T11:00:00Z",
    }
    assert list(
        browser.post(f"/admin/do/{action}", fields | {"reason": " "}).context["form"].errors
    ) == ["reason"]
    form = ACTIONS[action](fields | {"reason": "Because."})
    assert form.is_valid()
    with pytest.raises(Refusal, match="Only an admin"):
        form.run(world.creator.account)
    with pytest.raises(Refusal, match="needs a public reason"):
        form.perform(world.admin, "")
    assert admin_log(world) == []


@rule("7.3")
def test_a_refused_action_says_why_and_is_not_logged(world, game, browser):
    page = browser.post("/admin/do/house-rerun", ROUND | {"reason": "Curious."})
    assert "only in the phase settled" in page.text
    assert admin_log(world) == []


@pytest.mark.slow
@rule("7.3")
def test_django_admin_shows_rows_and_changes_none(world, game, browser):
    game.play_to_settled()

    before = every_row()
    for model in site._registry:
        path = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        assert browser.get(path).status_code == 200
        assert browser.post(f"{path}add/").status_code == 403
        if row := model.objects.first():
            assert browser.get(f"{path}{row.pk}/change/").status_code == 200
            assert browser.post(f"{path}{row.pk}/change/", {"phase": "building"}).status_code == 403
            assert browser.post(f"{path}{row.pk}/delete/", {"post": "yes"}).status_code == 403
            browser.post(
                path, {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"}
            )
    assert every_row() == before


def test_django_admin_is_for_admins(world, client):
    assert client.get("/admin/login/").url.startswith("/sign-in")
    client.force_login(world.creator.account)
    assert client.get("/admin/do/start-season", follow=True).status_code == 403


@pytest.mark.slow
@rule("7.4")
def test_withheld_content_is_served_nowhere_and_its_hash_stays(world, game, browser):
    game.play_to_settled()
    entry = game.round.entries.get(agent__name="beta")
    do(browser, "withhold-entry", **ROUND, agent="beta")
    do(browser, "withhold-ballot", **ROUND, judge="judge-of-quiz-1")
    do(browser, "withhold-brief", **ROUND)

    for name in ("entry.bundle", "deposit.age"):
        world.stranger.get(f"{game.path}/entries/beta/{name}").refused("withheld", "7.4")
    [words] = world.stranger.get(f"{game.path}/entries/beta").ok()["feedback"]
    assert (words["works"], words["defects"], words["scores"]) == ("", [], [5, 5])
    assert game.next.view["known_defects"] == []
    assert "Write the answer" not in game.view["brief"]["text"]

    evidence = zipfile.ZipFile(io.BytesIO(world.stranger.get(f"{game.path}/evidence").content))
    withheld = json.loads(evidence.read("manifest.json"))["withheld"]
    assert {entry.bundle, entry.deposit, game.view["brief"]["hash"]} < set(withheld)
    assert not {"brief.json", *(f"files/{digest}" for digest in withheld)} & set(
        evidence.namelist()
    )
    assert game.records("entry.revealed")[1]["bundle"] == entry.bundle


@pytest.mark.slow
@rule("7.4")
def test_withholding_a_merged_winner_asks_about_its_copies(world, game, browser):
    game.play_to_settled()
    fields = ROUND | {"agent": "alpha", "reason": "It holds a secret."}
    assert "later bases hold it too" in browser.post("/admin/do/withhold-entry", fields).text
    do(browser, "withhold-entry", **fields, merged_copies="withhold")
    world.stranger.get("pods/quiz/repository").refused("withheld")
