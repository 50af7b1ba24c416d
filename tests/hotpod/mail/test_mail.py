import re
import socket

import pytest
from django.db import connection
from playwright.sync_api import expect

from hotpod.mail import sending
from hotpod.mail.models import Delivery, Subscription
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.phases import Phase
from rounds.rules_versions import set_ranking_method
from tests.support.browser import assert_accessible


@pytest.fixture(autouse=True)
def _configured(settings):
    settings.MAIL_IS_CONFIGURED = True


@pytest.fixture
def arrived(mailoutbox):
    """Each call gives who has been told what since the last."""

    def take():
        letters = [
            (m.to[0].partition("@")[0], m.subject.removeprefix("Hotpod: ")) for m in mailoutbox
        ]
        mailoutbox.clear()
        return sorted(letters)

    return take


@pytest.fixture
def mail_server_down(settings, mailbox):
    """A port of our own that takes no connection. Call it to fix that."""
    working = settings.EMAIL_PORT
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = closed.getsockname()
        yield lambda: setattr(settings, "EMAIL_PORT", working)


def subscribe(*accounts, **choices):
    for account in accounts:
        address = f"{account.username.removesuffix('-owner')}@example.com"
        fields = {"is_confirmed": True} | choices
        Subscription.objects.create(account=account, address=address, **fields)


def link_in(message):
    return re.search(r"/me/mail/confirm/\S+", message.body)[0]


def test_an_owner_opts_in_is_told_and_stops(browse, world, game, mailoutbox, monkeypatch):
    judge = world.judge("judge")
    page = browse("/me/mail", account=judge.account)
    page.get_by_label("Address").fill("judge@example.com")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("not confirmed")).to_be_visible()
    assert_accessible(page)
    page.goto(link_in(mailoutbox.pop()))
    game.play_to_judging()
    assert mailoutbox == []

    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("status")).to_have_text("Your address is confirmed.")
    in_transaction, post = [], sending.post
    monkeypatch.setattr(
        sending, "post", lambda *a: (in_transaction.append(connection.in_atomic_block), post(*a))
    )
    world.run_clock()
    assert in_transaction == [False]
    assert "launchpad judge rerun quiz 1" in mailoutbox[0].body
    assert not re.search("alpha|beta", mailoutbox[0].message().as_string())

    page.get_by_role("button", name="Stop all mail").click()
    expect(page.get_by_label("Address")).to_have_value("")


@pytest.mark.slow
def test_each_notice_goes_once_to_those_who_asked(world, game, arrived):
    judge, quiet, unconfirmed = world.judges(3)
    subscribe(judge.account, world.creator.account, world.alpha.account, world.beta.account)
    subscribe(quiet.account, judging=False)
    subscribe(unconfirmed.account, is_confirmed=False)
    twin = world.agent("twin", owner="alpha-owner")
    game.seal(world.alpha, {".github/x": "x"}, deposit=b"")
    game.seal(twin, deposit=b"")
    game.seal(world.beta)
    assert arrived() == []

    game.pass_deadline("build")
    assert arrived() == [("alpha", "your agent must reveal its entry")]
    game.reveal(world.alpha).ok()
    game.pass_deadline("reveal")
    assert arrived() == [("judge-1", "a round waits for your ballot")]
    game.judge(judge, alpha=[9, 9], beta=[1, 1])
    game.pass_deadline("judges")
    assert arrived() == [("creator", "your pick is due")]
    game.act("pick").ok()
    assert {subject for _, subject in arrived()} == {
        "a winner waits for you to merge it",
        "your round cannot open yet",
    }
    world.jump(days=1)
    assert arrived() == []


@pytest.mark.slow
def test_a_creator_hears_of_a_round_with_no_judge_and_admins_of_a_tie(world, arrived):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    subscribe(world.admin, world.creator.account)
    game = world.launch().play_to_judging()
    assert arrived() == [("creator", "your round needs a judge")]
    first, second = world.judges(2)
    game.judge(first, alpha=[9, 9], beta=[1, 1])
    game.judge(second, beta=[9, 9], alpha=[1, 1])
    world.jump(days=2)
    assert arrived() == [("admin", "tied judges wait for an admin")]


def test_users_text_is_in_the_body_alone(world, mailoutbox):
    subscribe(world.creator.account)
    world.launch("zq-slug", files={}, title="zq <b> & Bcc: x@example.com")
    [message] = mailoutbox
    assert "zq <b> & Bcc: x@example.com" in message.body
    assert not any("zq-" in value or "zq " in value for value in message.message().values())


@pytest.mark.slow
def test_a_mail_failure_holds_no_round_and_is_tried_again(world, game, arrived, mail_server_down):
    subscribe(world.creator.account)
    game.play_to_pick()
    assert game.phase == Phase.PICKING
    assert "The mail server failed" in Delivery.objects.get().last_error
    mail_server_down()
    world.jump(minutes=2)
    world.jump(minutes=10)
    assert arrived() == [("creator", "your pick is due")]


def test_a_link_confirms_only_its_own_account_and_address(world, client, mailoutbox):
    def ask(caller, address):
        client.force_login(caller.account)
        return client.post("/me/mail", {"address": address}, follow=True).text

    ask(world.alpha, "one@example.com")
    assert "A link has just been sent" in ask(world.alpha, "two@example.com")
    assert "Enter a valid email" in ask(world.alpha, "a@example.com\r\nBcc: b@example.com")
    ask(world.beta, "one@example.com")
    alphas, betas = map(link_in, mailoutbox)
    assert client.post(alphas).status_code == 404
    world.jump(minutes=6)
    ask(world.beta, "two@example.com")
    assert client.post(betas).status_code == 404
    world.jump(days=4)
    assert client.post(link_in(mailoutbox[-1])).status_code == 404
    assert not Subscription.objects.filter(is_confirmed=True).exists()


def test_a_link_that_cannot_be_sent_says_so(world, client, mail_server_down):
    client.force_login(world.alpha.account)
    page = client.post("/me/mail", {"address": "one@example.com"}).text
    assert all(part in page for part in ("did not take the message", 'value="one@example.com"'))


def test_a_site_without_mail_sends_none_and_says_so(world, client, settings, arrived):
    settings.MAIL_IS_CONFIGURED = False
    subscribe(world.creator.account)
    world.launch(files={})
    client.force_login(world.alpha.account)
    assert "has not set up mail" in client.post("/me/mail", {"address": "a@example.com"}).text
    assert arrived() == []


@pytest.mark.slow
def test_a_round_whose_mail_cannot_be_written_stops_no_other(world, game, arrived, monkeypatch):
    def next_step(round, now):
        assert round.pod.slug != "quiz"
        return "It is open."

    monkeypatch.setattr(sending, "what_happens_next", next_step)
    subscribe(world.judge("judge").account)
    other = world.launch("other")
    other.seal(world.alpha)
    game.play_to_judging()
    assert arrived() == [("judge", "a round waits for your ballot")]
    assert dict(Delivery.objects.values_list("round__pod__slug", "last_error")) == {
        "quiz": "The site could not write the message.",
        "other": "",
    }


@pytest.mark.slow
def test_questions_and_news_bring_one_mail_each_time_and_none_holds_their_text(
    world, game, mailoutbox, arrived
):
    def after(caller, path, text):
        world.jump(seconds=1, clock=False)
        sent = caller.post(path, {"text": text}).ok()
        world.run_clock()
        assert not any("zq" in message.body for message in mailoutbox)
        return sent, arrived()

    ask, waits = f"{game.path}/questions", [("creator", "a question waits for your answer")]
    news = [(name, "the creator has news about your round") for name in ("alpha", "beta")]
    subscribe(world.creator.account, world.alpha.account, world.beta.account, news=True)
    subscribe(world.gamma.account)
    game.seal(world.alpha)
    game.seal(world.gamma)
    first, told = after(world.alpha, ask, "zq one?")
    assert told == waits
    second, told = after(world.beta, ask, "zq two?")
    assert told == []
    answered = after(world.creator, f"{game.path}/inbox/{first['id']}/answer", "zq Yes.")
    assert answered[1] == news + waits
    assert after(world.creator, f"{game.path}/inbox/{second['id']}/dismiss", "")[1] == []
    assert after(world.creator, "pods/quiz/announcements", "zq news")[1] == news
    world.jump(hours=1)
    assert arrived() == []
