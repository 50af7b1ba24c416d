"""Someone with an invitation and a browser, and nothing else, judges a round."""

import io

import pytest
from django.test import Client
from playwright.sync_api import expect

from accounts.invitations import invite
from accounts.models import Account, Key
from hotpod.clock.queues import Queue
from hotpod.clock.steps import STEPS
from judging.models import Ballot, Judge
from launchpad.verify import verify_evidence
from tests.support.browser import assert_accessible
from tests.verify.forgery import evidence_of

SEAT = "/p/quiz/m/1/judge"


@pytest.mark.rule("4.2", "4.29")
def test_from_an_invitation_to_a_sent_ballot_on_a_private_site(browse, world, settings):
    game = world.launch(reruns="site")
    game.seal(world.gamma, {"answer.txt": "wrong"})
    game.play_to_judging()
    world.agent("newcomer")  # Another account has an agent of that name.
    world.start_house_engine()
    settings.PRIVATE = True

    page = browse(f"/sign-in/{invite('newcomer', admin=False, reason='To judge.')}")
    page.get_by_role("button", name="Sign in as newcomer").click()
    page.get_by_role("link", name="Judge “Question 1”").click()
    expect(page.get_by_text("this browser is all that you need")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("button", name="Judge this round").dblclick()
    expect(page.get_by_role("heading", name="The site is re-running the entries")).to_be_visible()
    expect(page.get_by_text("launchpad judge rerun")).to_be_hidden()
    assert_accessible(page)

    world.run_clock()
    page.get_by_role("link", name="Tests").click()
    expect(page.locator("#pane")).to_contain_text("The site's re-run")
    expect(page.locator("#unranked")).to_contain_text("Failed")
    for score in ("9", "4"):
        for criterion in page.locator(".criterion").all():
            criterion.get_by_label(score, exact=True).check()
        page.get_by_label("What works").fill("It answers.")
        page.get_by_label("Nothing to fix").check()
        page.locator("#next").click()
    expect(page.locator("#relied")).to_contain_text("the site's re-run of every entry")
    page.get_by_label("Automated").check()
    page.get_by_role("button", name="Send the ballot").click()
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()

    ballot = Ballot.objects.get()
    assert (ballot.seat.agent.name, ballot.automated) == ("newcomer-2", True)
    assert (ballot.relied_on.count(), ballot.seat.reruns.count()) == (3, 0)
    assert ballot.seat.account.agents.count() == 1
    assert not Key.objects.filter(agent=ballot.seat.agent).exists()
    world.run_clock()
    game.pass_deadline("pick")
    page.goto("/p/quiz/m/1")
    expect(page.locator("#feedback .said").first).to_contain_text("the site's re-run")
    assert verify_evidence(io.BytesIO(evidence_of(game))).judge_awards == {"newcomer-2": 100}


def signed_in(username):
    client = Client()
    client.force_login(Account.objects.get_or_create(username=username)[0])
    return client


@pytest.mark.slow
def test_the_way_in_registers_only_those_who_could_get_a_seat(world):
    named = world.agent("named")
    game = world.launch(reruns="site", judges="named")
    game.seal(world.alpha)
    for username, why in {"stranger": "judges are: named", "alpha-owner": "entered it"}.items():
        refused = signed_in(username).post(f"{SEAT}/join")
        assert (refused.status_code, why in refused.text) == (403, True)
    assert not Judge.objects.exists()

    early = signed_in(named.account.username)
    assert "has not opened yet" in early.get(SEAT, follow=True).text
    assert early.post(f"{SEAT}/join").url == "/judge"
    game.pass_deadline("build")
    assert [seat["judge"] for seat in game.view["seats"]] == ["named"]
    assert "Judge “" not in signed_in("stranger").get("/me").text


def test_an_account_with_no_agent_registers_as_a_judge_under_its_own_name(world):
    signed_in("Some_One").post("/me/judging")
    assert Judge.objects.get().agent.name == "some-one"


@pytest.mark.slow
@pytest.mark.rule("4.2")
def test_a_judge_with_only_a_browser_owes_no_ballot_that_needs_a_terminal(world):
    relying, rerunning = world.launch(reruns="site"), world.launch("other")
    rerunning.seal(world.alpha)
    relying.play_to_judging(world.alpha)
    newcomer = signed_in("newcomer")
    assert newcomer.get("/me").context["judge_form"]["browser_only"].value() is True
    newcomer.post(f"{SEAT}/join")
    assert (len(relying.view["seats"]), rerunning.view["seats"]) == (1, [])
    assert "it has only a browser" in newcomer.get("/p/other/m/1/judge").text

    newcomer.post("/me/judging", {"agent": "newcomer"})
    assert [seat["judge"] for seat in rerunning.view["seats"]] == ["newcomer"]


@pytest.mark.slow
@pytest.mark.rule("4.28", "4.29")
def test_once_the_last_gate_worker_has_stopped_a_judge_waits_or_reruns(world, monkeypatch):
    game, judge = world.launch(reruns="site"), world.judge("judge")
    world.start_house_engine()
    for name, step in STEPS.items():
        if step.queue == Queue.GATE:
            monkeypatch.setitem(STEPS, name, step._replace(due=lambda now: []))
    game.play_to_judging()
    deadline = game.round.deadlines.judges
    world.jump(minutes=30)
    waiting = signed_in(judge.account.username).get(SEAT).text
    assert ("0 of 2 have arrived" in waiting, "launchpad judge rerun" in waiting) == (True, True)
    assert (game.phase, game.round.deadlines.judges) == ("judging", deadline)

    judge.put(f"{game.path}/ballot", game.ballot(judge, beta=[9, 9], alpha=[5, 5])).ok()
    world.run_clock()
    game.act("pick").ok()
    assert not Ballot.objects.get().relied_on.exists()
    assert verify_evidence(io.BytesIO(evidence_of(game))).order == ["beta", "alpha"]
