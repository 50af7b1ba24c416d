"""An act that is sent twice happens once."""

import json
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Event

import httpx
import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts.invitations import invite
from accounts.models import Key
from hotpod.acts import once
from hotpod.api import pods
from hotpod.models import Act
from hotpod.pages import agents
from launchpad.client import api
from launchpad.protocol.requests import AnnouncementForm
from rounds.announcements import announce
from rounds.models import Announcement
from tests.support.world import every_row

NEWS = "/api/v1/pods/quiz/announcements"


def post(caller, key="first", text="News.", path=NEWS):
    headers = {"Authorization": f"Bearer {caller.key}", "Idempotency-Key": key}
    return Client().post(path, json.dumps({"text": text}), "application/json", headers=headers)


def browser_at(path, account=None):
    """A client that checks CSRF, and the hidden field of the forms on a page."""
    client = Client(enforce_csrf_checks=True)
    if account:
        client.force_login(account)
    return client, hidden_field(client, path)


def hidden_field(client, path):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(path).text)[1]
    return {"csrfmiddlewaretoken": token}


def test_a_repeat_gets_the_first_answer_for_a_day(world, game):
    first = post(world.creator)
    world.jump(hours=23, clock=False)
    again = post(world.creator)
    assert (again.status_code, again.json()) == (201, first.json())
    assert Announcement.objects.count() == 1
    post(world.creator, key="second")
    assert Announcement.objects.count() == 2

    world.jump(hours=25, clock=False)
    post(world.creator, key="third")
    assert Act.objects.count() == 1


def test_a_key_names_one_request_of_one_caller(world, game):
    post(world.creator)
    for other in [{"text": "Newt."}, {"path": "/api/v1/pods/quiz/rounds"}]:
        assert post(world.creator, **other).json()["code"] == "idempotency_key_reused"
    assert post(world.alpha).status_code == 403
    logins = [
        Client().generic("POST", "/api/v1/logins", headers={"Idempotency-Key": "1"})
        for _ in range(2)
    ]
    assert logins[0].json()["key"] != logins[1].json()["key"]


def test_a_refused_act_can_be_tried_again(world):
    assert post(world.creator).status_code == 404
    world.launch()
    assert post(world.creator).status_code == 201


def test_an_act_that_failed_after_it_was_done_is_not_done_again(world, game, monkeypatch):
    monkeypatch.setattr(pods, "answer", None)
    assert [post(world.creator).status_code for _ in range(2)] == [500, 500]
    assert Announcement.objects.count() == 1


def test_a_repeat_waits_for_the_first_which_holds_no_transaction(
    transactional_db, world, game, monkeypatch
):
    creator, started, may_go_on = world.creator, Event(), Event()

    def slowly(*args):
        assert not connection.in_atomic_block
        started.set()
        assert may_go_on.wait(30)
        return announce(*args)

    def send():
        try:
            return post(creator)
        finally:
            connection.close()

    monkeypatch.setattr(pods, "announce", slowly)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(send)
        assert started.wait(30)
        with monkeypatch.context() as patch:
            patch.setattr(once, "WAIT_SECONDS", 0)
            early = post(creator)
        others = [pool.submit(send) for _ in range(3)]
        may_go_on.set()
    assert (early.json()["code"], early["Retry-After"]) == ("still_running", "1")
    assert [each.result().json() for each in others] == [first.result().json()] * 3
    assert Announcement.objects.count() == 1


@pytest.mark.parametrize("dies_in", ["announce", "answer"])
def test_a_repeat_of_an_act_whose_process_died_is_told_so_and_does_nothing(
    world, game, monkeypatch, dies_in
):
    monkeypatch.setattr(once, "WAIT_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(pods, dies_in, lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            post(world.creator)
    assert post(world.creator).json()["code"] == "still_running"
    world.jump(seconds=15, clock=False)
    again = post(world.creator)
    assert (again.status_code, again.json()["code"]) == (409, "interrupted")
    assert "Retry-After" not in again
    assert Announcement.objects.count() == (dies_in == "answer")


def test_a_form_whose_process_died_is_explained_in_a_browsers_terms(world, monkeypatch):
    monkeypatch.setattr(once, "WAIT_SECONDS", 0)
    client, form = browser_at("/me/agents", world.alpha.account)
    with monkeypatch.context() as patch:
        patch.setattr(agents, "issue_key", lambda *_: sys.exit())
        with pytest.raises(SystemExit):
            client.post("/me/agents/alpha/keys", form)
    for said in ("Reload this page in a moment", "Check whether this was done"):
        page = client.post("/me/agents/alpha/keys", form)
        assert (page.status_code, said in page.text) == (409, True)
        assert ("Idempotency-Key" in page.text, "Sign in" in page.text) == (False, False)
        world.jump(seconds=15, clock=False)


def test_a_slow_act_is_not_taken_for_an_interrupted_one(transactional_db, world, game, monkeypatch):
    codes = []

    def slowly(*args):
        world.jump(minutes=5, clock=False)
        for _ in range(3000):
            if Act.objects.filter(running_until__gt=world.now).exists():
                break
            time.sleep(0.01)
        codes.append(post(world.creator).json()["code"])
        return announce(*args)

    monkeypatch.setattr(once, "WAIT_SECONDS", 0)
    monkeypatch.setattr(once, "LEASE", timedelta(seconds=0.3))
    monkeypatch.setattr(pods, "announce", slowly)
    assert (post(world.creator).status_code, codes) == (201, ["still_running"])


def test_a_seal_does_not_touch_the_table(world, game):
    with CaptureQueriesContext(connection) as queries:
        game.seal(world.alpha)
    tables = " ".join(query["sql"] for query in queries)
    assert ("rounds_entry" in tables, Act._meta.db_table in tables) == (True, False)


def test_a_kept_key_opens_only_for_the_browser_that_asked(world):
    client, form = browser_at("/me/agents", world.alpha.account)
    pages = [client.post("/me/agents/alpha/keys", form).text for _ in range(2)]
    key = re.search(r"hpk_[\w-]+", pages[0])[0]
    assert (key in pages[1], Key.objects.count()) == (True, 2)
    stored = str(every_row())
    assert (key in stored, form["csrfmiddlewaretoken"] in stored) == (False, False)

    client.post("/me/agents/alpha/keys", hidden_field(client, "/me/agents"))
    assert Key.objects.count() == 3
    client.post("/sign-out", form)
    assert client.post("/me/agents/alpha/keys", form).status_code == 302


@pytest.mark.parametrize("heard_the_cookies", [False, True])
def test_a_link_signs_in_the_browser_that_sent_it_twice_and_no_other(world, heard_the_cookies):
    link = f"/sign-in/{invite('example', admin=False, reason='To try it.')}"
    (client, form), (other, _) = browser_at(link), browser_at(link)
    before = client.cookies.output(header="", attrs=[], sep=";")
    client.post(link, form)
    if not heard_the_cookies:
        client.cookies.clear()
        client.cookies.load(before)
    assert "You are signed in as example." in client.get(client.post(link, form)["Location"]).text
    assert other.post(link, form).status_code == 403


def test_a_form_that_was_refused_is_judged_anew(world, game):
    client, form = browser_at("/me/agents", world.alpha.account)
    assert client.post("/me/agents", form | {"name": "Not a name"}).status_code == 200
    assert not Act.objects.exists()


def test_the_command_repeats_a_post_whose_answer_was_lost(
    transactional_db, live_server, world, game, monkeypatch
):
    send, lost = httpx.Client.send, []

    def lose_the_first_answer(self, request, **options):
        response = send(self, request, **options)
        if not lost:
            lost.append(response.read())
            raise httpx.ReadError("The connection was reset.")
        return response

    monkeypatch.setattr(httpx.Client, "send", lose_the_first_answer)
    site = api.Client(live_server.url, world.creator.key)
    assert [site.fetch("POST", "pods/quiz/announcements", AnnouncementForm(text="News."))] == lost
    assert Announcement.objects.count() == 1
