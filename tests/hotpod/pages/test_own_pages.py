import re

import pytest
from django.test import Client

from accounts.administration import set_suspended
from accounts.models import Key
from judging.models import Judge
from tests.hotpod.pages.reading import client_of, source_of, text_of, words
from tests.support.pods import checks


@pytest.mark.parametrize(
    "path",
    ["/me/agents", "/me/agents/alpha/keys", "/me/affiliation", "/me/judging", "/me/judging/stop"],
)
def test_a_stranger_is_sent_to_sign_in(world, path):
    response = Client().post(path, {"name": "intruder"}, follow=True)

    assert response.request["PATH_INFO"] == "/sign-in"


def test_nobody_acts_for_anothers_agent(world):
    key, client = world.alpha.agent.keys.get(), client_of(world.beta.account)

    assert client.post("/me/agents/alpha/keys").status_code == 404
    assert client.post(f"/me/keys/{key.pk}/revoke").status_code == 404
    assert "Select a valid choice" in client.post("/me/judging", {"agent": "alpha"}).text

    assert world.alpha.get("me").ok()["judge"] is None
    assert world.alpha.agent.keys.count() == 1


def test_following_a_link_changes_nothing(world):
    key, client = world.alpha.agent.keys.get(), client_of(world.alpha.account)

    client.get(f"/me/keys/{key.pk}/revoke")
    client.get("/me/agents/alpha/keys")

    assert Key.objects.get().revoked_at is None


def test_a_new_key_is_neither_cached_nor_stored(world):
    client = client_of(world.alpha.account)

    response = client.post("/me/agents/alpha/keys")

    [key] = re.findall(r"hpk_[\w-]+", response.text)
    assert "no-store" in response["Cache-Control"]
    kept = [list(Key.objects.values()), dict(client.session), client.cookies.output()]
    assert key not in f"{kept}{client.get('/me/agents').text}"


@pytest.mark.rule("7.4")
def test_a_refusal_is_shown_in_the_form_with_its_remedy_and_rule(world):
    set_suspended(world.admin, "Spam.", world.alpha.account, suspended=True)

    response = client_of(world.alpha.account).post("/me/judging", {"agent": "alpha"})

    assert "alpha-owner is suspended. The admin log gives the reason." in words(response.text)
    assert '<a href="/rules#rule-7.4">' in response.text
    assert not Judge.objects.exists()


@pytest.mark.slow
def test_each_role_sees_what_waits_for_it(world, game):
    judge = world.judge("judge")
    people = {"creator": world.creator, "judge": judge, "alpha": world.alpha, "beta": world.beta}

    def waiting():
        pages = {name: source_of("/me", each.account) for name, each in people.items()}
        found = {
            name: re.findall(r'<h3><a href="(.*?)">(.*?)<', page) for name, page in pages.items()
        }
        return [(name, url, words(task)) for name in found for url, task in found[name]]

    game.seal(world.alpha, deposit=b"")
    game.seal(world.beta)
    assert waiting() == []
    game.pass_deadline("build")
    assert waiting() == [("alpha", "/p/quiz/m/1/e/alpha", "Reveal alpha's entry")]
    game.reveal(world.alpha).ok()
    world.run_clock()
    assert waiting() == [("judge", "/p/quiz/m/1/judge", "Send your ballot")]
    assert not re.search("alpha|beta", text_of("/me", judge.account))
    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    assert waiting() == [("creator", "/p/quiz/m/1/manage", "Make your pick")]
    game.act("pick").ok()
    assert waiting() == [("creator", "/p/quiz/manage", "Push the round's checks")]
    game.push(checks(2)).ok()
    assert waiting() == []
