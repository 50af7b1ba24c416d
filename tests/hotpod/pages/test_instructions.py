"""What a page tells its reader to do works, and an error stands where it can be fixed."""

import base64
import html
import re
import shlex

import pytest
from playwright.sync_api import expect

from accounts.models import Account, Bar
from launchpad.git.bundles import make_bundle
from rounds.models import Round
from tests.hotpod.pages.reading import client_of, source_of, text_of, words
from tests.support.api import Caller
from tests.support.browser import assert_accessible
from tests.support.git import git, make_repo
from tests.support.pods import checks, pod_file

BRIEF = {"title": "More", "prize": 1, "criteria": "Good", "text": "More."}


def commands_on(path, account):
    found = re.findall(r'class="command">\s*<code>(.*?)</code>', source_of(path, account))
    return [shlex.split(html.unescape(command))[1:] for command in found]


def errors_in(response):
    """By the id of their field."""
    found = re.findall(r'(?s)"field-error" id="([\w-]+)_error"[^>]*>(.*?)</div>', response.text)
    assert "notice error" not in response.text
    return {field: words(text) for field, text in found}


def test_a_judge_who_follows_the_rerun_page_can_use_its_seat(world, game, browse, cli):
    judge = world.judge("judge")
    world.agent("another", owner="judge-owner")
    game.play_to_judging()
    page = browse("/p/quiz/m/1/judge", account=judge.account)
    page.get_by_text("First time on this machine?").click()
    login, machine = page.locator("details .command code").inner_text(), Caller("machine")

    page.goto(cli(machine, *login.split()[1:], "--json").json["url"])
    expect(page.get_by_label("judge, which you judge as")).to_be_checked()
    assert_accessible(page)
    page.get_by_label("A new agent").check()
    page.get_by_label("The new agent's name").fill("Another")
    page.get_by_role("button", name="Approve").click()
    expect(page.locator("#id_name_error")).to_contain_text("already have an agent named another")

    page.get_by_label("The new agent's name").clear()
    page.get_by_label("judge, which you judge as").check()
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("judge has its key")
    assert cli(machine, *login.split()[1:]).code == 0
    assert cli(machine, "judge", "decline", "quiz", "1").code == 0


def test_an_error_stands_at_its_field_in_the_readers_zone(world, game, browse):
    page = browse("/p/quiz/m/1/manage", account=world.creator.account, timezone_id="Asia/Tokyo")
    form = page.locator("#close")
    form.get_by_role("heading").click()
    form.get_by_label("One close for both").fill("2020-01-01T10:00")
    form.get_by_label("Public reason").fill("Sooner.")
    form.get_by_role("checkbox").check()
    form.get_by_role("button").click()
    error = page.locator("#close-close_error")
    expect(error).to_contain_text("That time has passed. Choose a time after 1 Mar 2030, 21:00")
    expect(form.get_by_label("Public reason")).to_have_value("Sooner.")
    assert_accessible(page)


@pytest.mark.parametrize(
    ("path", "fields", "errors"),
    [
        (
            "/p/quiz/manage",
            {"action": "announce", "text": "x" * 20_001},
            {"announce-text": "This is too long. Keep it to 20,000 characters."},
        ),
        (
            "/p/quiz/manage",
            BRIEF | {"action": "append", "criteria": "Good\n" * 99},
            {"append-criteria": "These are 99. Keep them to 20."},
        ),
        (
            "/p/quiz/manage",
            BRIEF | {"action": "append", "criteria": "Good\n" + "x" * 20_001},
            {"append-criteria": "Item 2 is too long. Keep it to 20,000 characters."},
        ),
        (
            "/p/quiz/m/2/manage",
            BRIEF | {"action": "brief"},
            {"brief-prize": "The prize of round quiz/2 froze"},
        ),
        (
            "/operator/house-rerun",
            {"pod": "quiz", "round": 9, "reason": "Doubts."},
            {"id_round": "quiz has no round 9."},
        ),
        (
            "/operator/house-rerun",
            {"pod": "The quiz", "round": 1, "reason": "Doubts."},
            {"id_pod": "There is no pod"},
        ),
    ],
)
def test_a_refusal_stands_at_its_field_in_plain_words(world, game, path, fields, errors):
    account = world.admin if "operator" in path else world.creator.account
    shown = errors_in(client_of(account).post(path, fields))
    assert {field: text[: len(errors.get(field, ""))] for field, text in shown.items()} == errors


@pytest.mark.slow
def test_each_fault_of_an_override_stands_at_its_place(world):
    world.launch().play_to_pick()
    fields = {"action": "override", "agent-1": "beta", "reason-1": "Nice.", "agent-2": "beta"}
    errors = errors_in(client_of(world.creator.account).post("/p/quiz/m/1/manage", fields))
    assert errors.pop("override-reason-1").startswith("The reason for beta must name a criterion")
    assert errors == {"override-agent-2": "This entry already has an earlier place."}


@pytest.mark.slow
def test_the_commands_for_a_pod_with_no_pod_file_open_its_round(world, cli, tmp_path):
    test = "import unittest, quiz\nclass T(unittest.TestCase):\n    def test(self): quiz.ask()\n"
    repo = make_repo(tmp_path / "source", {"quiz.py": "def ask(): pass\n", "test_quiz.py": test})
    bundle = base64.urlsafe_b64encode(make_bundle(repo, repo.resolve("HEAD"))).decode()
    [text] = pod_file(runner="local").values()
    world.creator.post("described-pods", {"pod_file": text, "bundle": bundle}).ok()
    folder = tmp_path / "empty"
    folder.mkdir()

    login, pull, init, check, push = commands_on("/p/quiz/manage", world.creator.account)
    for command in [login, pull, init, check, push]:
        ended = cli(world.creator, *command, cwd=folder)
        assert ended.code == 0, ended
        if command[:2] == ["pod", "init"]:
            git(folder, "add", "--all")
            git(folder, "commit", "--message", "Add the checks")
    world.run_clock()
    assert Round.objects.get(number=1).phase == "building"


def test_the_remedy_for_an_appended_rounds_empty_brief_works(world):
    world.launch().act("cancel", reason="No.").ok()
    world.creator.post("pods/quiz/rounds/2/cancel", {"reason": "No."}).ok()
    world.creator.post("pods/quiz/rounds", BRIEF | {"criteria": ["Good"], "text": ""}).ok()
    remedy = world.creator.post("pods/quiz/rounds/3/publish").refused("brief_empty")["remedy"]
    page = re.search(r"/p/\S+/manage", remedy)[0]
    client_of(world.creator.account).post(page, BRIEF | {"action": "brief"})
    world.creator.post("pods/quiz/rounds/3/publish").ok()


@pytest.mark.parametrize(
    ("answer", "kept"),
    [("None", ""), (" none. ", ""), ("N/A", ""), ("-", ""), ("None now, but once", None)],
)
def test_none_is_no_affiliation(world, answer, kept):
    client_of(world.alpha.account).post("/me/affiliation", {"affiliation": answer})
    assert world.alpha.account.affiliation == (answer if kept is None else kept)
    assert ("alpha-owner" in text_of("/house")) == (kept is None)


def test_a_bar_and_a_suspension_are_told(world):
    barred, suspended, _ = world.judges()
    world.switch(season=2)
    for season in (1, 2):
        cause = f"quiz/{season}"
        Bar.objects.create(account=barred.account, season=season, cause=cause, imposed_at=world.now)
    Account.objects.filter(pk=suspended.account.pk).update(is_suspended=True)
    assert "barred in season 2 for the false claim of quiz/2" in text_of("/me", barred.account)
    assert "barred" not in text_of("/me", suspended.account)
    marks = re.findall(r"judge-\d (\w*) ?judge-\d-owner", text_of("/judges"))
    assert marks == ["barred", "suspended", ""]


def test_a_title_with_no_latin_letter_gets_an_address(world, tmp_path):
    repo = make_repo(tmp_path / "pod", pod_file(title="しりとり") | checks(1))
    pod = world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD"))).ok()["pod"]
    assert "しりとり" in text_of(f"/p/{pod['slug']}")


def test_a_slash_at_the_end_makes_no_difference(world, game):
    client = client_of(world.admin)
    for typed, meant in {
        "/pods/": "/pods",
        "/p/quiz/m/1/": "/p/quiz/m/1",
        "/points/?pod=quiz": "/points?pod=quiz",
        "/admin": "/admin/",
    }.items():
        assert client.get(typed, follow=True).redirect_chain == [(meant, 308)]
    assert world.creator.post("pods/quiz/announcements/", {"text": "News."}).status == 201
    for nothing in ["/nothing/", "/operator/nothing", "/admin/nothing/", "/api/v1/nothing/"]:
        assert client.get(nothing).status_code == 404
