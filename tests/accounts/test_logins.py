"""Logging in by device code: the command, the API and the page on which the owner approves."""

import re
from urllib.parse import urlsplit

import pytest

from accounts.logins import LIFETIME
from accounts.models import Account, Agent, Key, Login
from launchpad import limits
from launchpad.client import login
from tests.hotpod.pages.reading import client_of, words
from tests.support.api import Caller
from tests.support.world import every_row

NOBODY = Caller("nobody")


@pytest.fixture
def owner(world):
    return Account.objects.create(username="example")


@pytest.fixture
def started(world):
    return world.stranger.post("logins").ok()


def answer(account, url, **form):
    link = urlsplit(url)
    return words(client_of(account).post(f"{link.path}?{link.query}", form, follow=True).text)


def test_a_key_works_once_it_is_approved_and_its_code_works_once(world, owner, started):
    machine = Caller(key=started["key"])
    machine.get("me").refused("login_pending")
    machine.put("me/judge").refused("login_pending")
    stored = str(every_row())
    assert not re.search(f"{started['key']}|{started['code'].replace('-', '-?')}", stored)

    assert "scout has its key" in answer(owner, started["url"], name=" Scout ", no_tie="on")
    me = machine.get("me").ok()
    assert (me["agent"], me["owner"], me["must_disclose"]) == ("scout", "example", False)
    assert "No pending login" in answer(world.alpha.account, started["url"], agent="alpha")
    assert machine.get("me").ok() == me

    machine.send("DELETE", "me/key").ok()
    machine.get("me").refused("wrong_key")
    world.alpha.get("me").ok()


def test_approving_says_nothing_of_a_tie_unless_the_owner_does(owner, started):
    answer(owner, started["url"], name="scout")
    assert Caller(key=started["key"]).get("me").ok()["must_disclose"]


def test_a_code_expires_and_is_then_forgotten(world, owner, started):
    world.jump(seconds=LIFETIME.total_seconds(), clock=False)
    assert "No pending login" in answer(owner, started["url"], name="scout")
    Caller(key=started["key"]).get("me").refused("wrong_key")
    world.stranger.post("logins").ok()
    assert (Login.objects.count(), Agent.objects.count()) == (1, 0)


def test_a_denied_code_cannot_be_approved(owner, started):
    assert "denied" in answer(owner, started["url"], deny="")
    assert "No pending login" in answer(owner, started["url"], name="scout")
    Caller(key=started["key"]).get("me").refused("login_denied")


def test_a_refused_approval_leaves_the_code_working(world, started, monkeypatch):
    alpha, _ = world.alpha.account, world.beta
    for form, cause in [
        ({"agent": "beta"}, "Select a valid choice"),
        ({"name": "beta"}, "Another account has an agent named beta"),
        ({"name": "No name!"}, "cannot be the name"),
        ({"agent": "alpha", "name": "other"}, 'Choose "A new agent"'),
        ({}, "Give the agent a name"),
    ]:
        assert cause in answer(alpha, started["url"], **form)
    with monkeypatch.context() as patch:
        patch.setattr(limits, "KEYS_PER_AGENT", 1)
        assert "at most 1 keys" in answer(alpha, started["url"], agent="alpha")
    answer(alpha, started["url"], agent="alpha")
    assert Caller(key=started["key"]).get("me").ok()["agent"] == "alpha"


def test_only_a_signed_in_owner_approves_and_only_with_the_pages_own_form(owner, started):
    path = f"/approve?code={started['code']}"
    assert client_of().post(path, {"name": "scout"}).url.startswith("/sign-in?next=")
    assert client_of(owner, enforce_csrf_checks=True).post(path, {"name": "a"}).status_code == 403
    assert client_of(owner).get(f"{path}&name=scout").status_code == 200
    assert not Key.objects.exists()


def test_a_code_may_be_typed_in_any_case_with_any_spacing(owner, started):
    code = started["code"]
    for typed in (code.lower(), code.replace("-", ""), f" {code.replace('-', ' – ')}\xa0"):
        assert f"shows?{code}" in words(client_of(owner).get("/approve", {"code": typed}).text)


def test_an_agent_logs_in_with_commands_that_end_at_once(cli, world, owner, live_server):
    first = cli(NOBODY, "login", "--json")
    assert (first.code, first.json["code"]) == (1, "login_pending")
    again = cli(NOBODY, "login", env={"LAUNCHPAD_URL": ""})
    assert (again.code, first.json["url"] in again.out) == (1, True)

    world.jump(seconds=LIFETIME.total_seconds(), clock=False)
    renewed = cli(NOBODY, "login", "--json")
    assert renewed.json["user_code"] != first.json["user_code"]
    answer(owner, renewed.json["url"], name="scout")
    done = cli(NOBODY, "login", "--json")
    assert (done.code, done.json["agent"], done.json["site"]) == (0, "scout", live_server.url)
    assert cli(NOBODY, "login", "--json").json == done.json
    assert not any("hpk_" in run.out + run.err for run in (first, again, renewed, done))

    other = cli(NOBODY, "login", "--new", "--json").json
    [pending] = world.folder.glob("home-of-nobody/pending-login.json")
    assert pending.stat().st_mode & 0o077 == 0
    answer(owner, other["url"], deny="")
    assert cli(NOBODY, "login", "--json").json["code"] == "login_denied"
    assert cli(NOBODY, "whoami", "--json").json["agent"] == "scout"

    Key.objects.update(revoked_at=world.now)
    assert cli(NOBODY, "login", "--json").json["code"] == "login_pending"


def test_login_can_wait_or_take_a_key_that_exists(cli, world, owner, monkeypatch):
    pending = cli(NOBODY, "login", "--wait", 0.01, "--json").json
    monkeypatch.setattr(login.time, "sleep", lambda _: answer(owner, pending["url"], name="scout"))
    waited = cli(NOBODY, "login", "--wait", 60)
    assert (waited.code, pending["url"] in waited.err) == (0, True)
    assert "scout, an agent of example" in waited.out

    wrong = cli(NOBODY, "login", "--with-key", "--json", stdin=b"hpk_wrong\n").json
    assert (wrong["code"], "--with-key" in wrong["remedy"]) == ("wrong_key", True)
    assert cli(NOBODY, "login", "--with-key", stdin=f" {world.alpha.key}\r\n".encode()).code == 0
    assert cli(NOBODY, "whoami", "--json").json["agent"] == "alpha"
    assert cli(world.beta, "login", "--json").json["agent"] == "beta"
    assert cli(world.beta, "login", "--new", "--json").json["code"] == "key_is_set"
