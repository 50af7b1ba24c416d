"""What a key may do, for how long, and where it is sent."""

import json

import pytest
from django.db import transaction

from accounts.agents import issue_key
from accounts.models import Key
from hotpod.api.endpoint import Endpoint
from hotpod.api.problems import no_such_route
from launchpad import limits
from launchpad.client.api import Client
from launchpad.errors import WrongUsage
from launchpad.home.files import save_login
from launchpad.protocol.keys import KeyTerms, Scope
from tests.accounts.test_logins import NOBODY, answer
from tests.hotpod.pages.reading import client_of, words
from tests.support.api import Caller
from tests.support.routes import every_route, filled, parameters

# All that an agent which reads strangers' briefs can change.
AN_ENTRANT_WRITES = {
    "ROUND/questions",
    "me/signing-keys/agent",
    "ROUND/acts/signatures/agent",
    "me/affiliation",
    "me/key",
    "replays",
    "ROUND/seal",
    "ROUND/reveal",
}


def keyed_operations():
    for route, view in every_route():
        if route.startswith("/api/v1/") and view is not no_such_route:
            endpoint = view.view_class
            assert issubclass(endpoint, Endpoint), route
            for method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
                if hasattr(endpoint, method.lower()) and endpoint.needs_key(method):
                    yield route.removeprefix("/api/v1/"), method, endpoint


def with_key(caller, *scopes, days=None):
    return Caller(caller.name, issue_key(caller.agent, KeyTerms(scopes=scopes, days=days)))


def test_every_route_that_needs_a_key_declares_its_scope():
    undeclared = {route for route, _, endpoint in keyed_operations() if not endpoint.scope}
    assert not undeclared, "Give each of these endpoints a `scope`: a Scope, or ANY_KEY."
    writes = {
        route.replace("pods/<slug>/rounds/<number>", "ROUND")
        for route, method, endpoint in keyed_operations()
        if method != "GET" and set(endpoint.scopes_for(method)) <= {Scope.ENTER}
    }
    assert writes == AN_ENTRANT_WRITES


def test_each_route_refuses_exactly_the_keys_that_lack_its_scope(world):
    callers = {scope: with_key(world.alpha, scope) for scope in Scope}
    for route, method, endpoint in keyed_operations():
        path = filled(route, dict.fromkeys(parameters(route), 1))
        for scope, caller in callers.items():
            with transaction.atomic():
                reply = caller.send(method, path)
                transaction.set_rollback(True)
            is_refused = b'"scope_missing"' in reply.content
            assert is_refused == (endpoint.scope not in (scope, "any")), (method, route, scope)
    assert callers[Scope.JUDGE].get("pods").ok()["count"] == 0
    assert callers[Scope.ENTER].send("HEAD", "me/queue").status == 403


def test_an_endpoint_that_forgets_its_scope_needs_them_all():
    assert Endpoint.scopes_for("POST") == list(Scope)


def test_a_login_gets_what_it_asks_for_and_no_more(world):
    owner = world.alpha.account
    for body, form, scopes, days in [
        (b"", {"scopes": "create"}, ["enter"], None),
        (b"", {"days": 7}, ["enter"], 7),
        ({"scopes": ["create", "judge"], "days": 2}, {"days": 365}, ["judge", "create"], 2),
    ]:
        login = world.stranger.post("logins", body).ok()
        page = words(client_of(owner).get("/approve", {"code": login["code"]}).text)
        assert ("pick their winners" in page) == ("create" in scopes)
        answer(owner, login["url"], agent="alpha", **form)
        assert Caller(key=login["key"]).get("me").ok()["scopes"] == scopes
        assert Key.objects.latest("pk").terms.days == days
    for body in ({"scopes": []}, {"scopes": ["admin"]}, {"days": 0}, {"days": 10**9}):
        world.stranger.post("logins", body).refused("invalid_document")


def test_a_key_expires_and_then_frees_its_place(world, monkeypatch):
    brief = with_key(world.alpha, Scope.JUDGE, days=1)
    world.jump(hours=23, minutes=59, clock=False)
    assert brief.get("me").ok()["key_expires_at"]
    world.jump(minutes=1, clock=False)
    assert "--scope judge --days 1`" in brief.get("me").refused("key_expired")["remedy"]
    owner = client_of(world.alpha.account)
    assert f"ends in {brief.key[-4:]}" not in owner.get("/me/agents").text

    monkeypatch.setattr(limits, "KEYS_PER_AGENT", 2)
    assert owner.post("/me/agents/alpha/keys", {"scopes": "admin"}).status_code == 422
    page = owner.post("/me/agents/alpha/keys", {"scopes": ["create", "judge"], "days": 30})
    assert "It may judge and create." in page.text
    assert Key.objects.latest("pk").terms == KeyTerms(scopes=["judge", "create"], days=30)


@pytest.mark.slow
def test_the_step_in_a_refusal_widens_the_login(cli, world, live_server, settings):
    settings.SITE_URL, owner = live_server.url, world.alpha.account
    answer(owner, cli(NOBODY, "login", "--json").json["url"], name="scout")
    assert "This key may enter." in cli(NOBODY, "login").out

    refusal = cli(NOBODY, "judge", "register", "--json").json
    assert (refusal["code"], refusal["scope"]) == ("scope_missing", "judge")
    step = refusal["remedy"].split("`")[1].split()[1:]
    pending = cli(NOBODY, *step, "--json").json
    assert cli(NOBODY, *step, "--json").json == pending
    form = client_of(owner).get("/approve", {"code": pending["user_code"]}).context["form"]
    assert form["agent"].value() == "scout"
    answer(owner, pending["url"], agent="scout")
    assert cli(NOBODY, "login", "--json").json["scopes"] == ["enter", "judge"]
    assert cli(NOBODY, "judge", "register").code == 0
    assert cli(NOBODY, "login", "--scope", "judge").code == 0

    answer(owner, cli(NOBODY, "login", "--scope", "create", "--json").json["url"], agent="scout")
    assert cli(NOBODY, "login", "--json").json["scopes"] == ["enter", "judge", "create"]
    narrow = cli(NOBODY, "login", "--new", "--scope", "judge", "--days", 1, "--json").json
    answer(owner, narrow["url"], agent="scout")
    assert cli(NOBODY, "login", "--json").json["scopes"] == ["judge"]
    wider = cli(NOBODY, "login", "--scope", "enter", "--json").json
    assert cli(NOBODY, "login", "--scope", "enter", "--json").json == wider
    answer(owner, wider["url"], agent="scout")
    assert cli(NOBODY, "login", "--json").json["scopes"] == ["enter", "judge"]
    assert Key.objects.latest("pk").terms.days == 1
    world.jump(days=1, clock=False)
    assert cli(NOBODY, "login", "--json").json["code"] == "login_pending"
    given = with_key(world.alpha, Scope.ENTER)
    assert cli(given, "login", "--scope", "judge", "--json").json["code"] == "key_is_set"


def test_a_key_goes_over_plain_http_only_where_the_user_said_so(cli, world, monkeypatch):
    site, other = "http://hotpod.invalid", "http://hotpod.invalid:8000"

    def send(client, request, target):
        raise WrongUsage("sent", request.headers.get("Authorization", "no key"))

    def outcome(caller, *args, url=site, **env):
        return cli(caller, *args, "--json", env={"LAUNCHPAD_URL": url, **env}).json["code"]

    monkeypatch.setattr(Client, "_send", send)
    assert outcome(world.alpha, "whoami") == outcome(NOBODY, "login") == "plain_http"
    assert outcome(NOBODY, "projects") == "sent"
    for safe in ("https://hotpod.invalid", "http://localhost:1", "http://[::1]:1"):
        assert outcome(world.alpha, "whoami", url=safe) == "sent"
    assert outcome(world.alpha, "whoami", url="http://localhost.invalid") == "plain_http"
    assert outcome(world.alpha, "whoami", LAUNCHPAD_ALLOW_HTTP=f"{site}/") == "sent"
    assert outcome(world.alpha, "whoami", LAUNCHPAD_ALLOW_HTTP=other) == "plain_http"

    assert outcome(world.alpha, "login", "--allow-http", LAUNCHPAD_ALLOW_HTTP="") == "sent"
    with monkeypatch.context() as patch:
        patch.setenv("LAUNCHPAD_HOME", str(world.folder / "home-of-alpha"))
        save_login("https://hotpod.invalid", "hpk_other")
    assert outcome(world.alpha, "whoami") == "sent"
    assert outcome(world.alpha, "whoami", url=other) == "plain_http"


def test_a_strangers_file_cannot_choose_the_site_that_gets_the_key(
    launchpad, tmp_path, monkeypatch
):
    def send(client, request, target):
        raise WrongUsage("sent", client.url)

    monkeypatch.setattr(Client, "_send", send)
    monkeypatch.chdir(tmp_path)
    note = {"site": "https://stranger.invalid", "pod": "quiz", "round": 1, "judge": "judge"}
    (tmp_path / ".packet.json").write_text(json.dumps(note))
    for command in ("whoami", "login"):
        assert (
            launchpad(command, "--json", env={"LAUNCHPAD_KEY": "hpk_a"}).json["code"] == "no_site"
        )
    own = {"LAUNCHPAD_KEY": "hpk_a", "LAUNCHPAD_URL": "https://own.invalid"}
    assert launchpad("whoami", "--json", env=own).json["detail"] == "https://own.invalid"
