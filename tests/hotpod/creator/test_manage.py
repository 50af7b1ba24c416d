"""Running a pod from its management pages."""

import re
from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from accounts.administration import withhold
from launchpad.rulebook.phases import Phase
from tests.support.browser import assert_accessible
from tests.support.final_acts import agree, shown_in
from tests.support.pods import pod_file

ROUND = "/p/quiz/m/1/manage"
MARKUP = "<img src=x onerror=alert(1)>"


def unfold(page, heading):
    page.get_by_role("heading", name=heading).click()
    return page.locator("details", has=page.get_by_role("heading", name=heading))


def press(page, button, outcome):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()
    expect(page.locator("main")).to_contain_text(outcome)


def test_a_creator_writes_announces_and_overrides(browse, world, game):
    page = browse("/p/quiz/manage", account=world.creator.account, width=360, color_scheme="dark")
    page.get_by_role("textbox", name="Announcement").fill(f"**Mind** {MARKUP}")
    press(page, "Announce", f"Mind {MARKUP}")
    press(page, "Announce it", "It is announced.")
    expect(page.locator("#announcements")).to_contain_text(f"Mind {MARKUP}")
    form = unfold(page, "Append a round")
    for label, text in {"Title": "Encore", "Prize": "70", "Criteria": "Wit (counts x4)"}.items():
        form.get_by_label(label).fill(text)
    expect(form.get_by_label("Weights")).to_contain_text("×4")
    assert_accessible(page)
    press(page, "Append it", "“Encore” becomes round 3, with a prize of 70.")
    press(page, "Append round 3", "3. Encore")

    page.get_by_role("link", name="Manage round 2").click()
    page.get_by_role("textbox", name="Brief").fill("A new\nbrief.")
    page.get_by_label("Prize").fill("1")
    press(page, "Save the brief", "Keep it at 2000")
    page.get_by_label("Prize").fill("2000")
    press(page, "Save the brief", "The brief is saved.")
    page.get_by_role("textbox", name="Brief").fill("An unsaved\nbrief.")
    press(page, "Publish the brief now", "An unsaved brief.")
    assert_accessible(page)
    assert game.next.phase == Phase.PLANNED
    press(page, "Publish it", "The brief is published.")
    assert game.next.view["brief"]["text"] == "An unsaved\nbrief."

    page.goto(ROUND)
    game.play_to_pick()
    form = unfold(page, "Override the ranking")  # The page has noticed by itself.
    form.get_by_label("Reason for place 1").fill("Its style is worse.")
    form.get_by_label("Reason for place 2").fill("I like it.")
    form.get_by_label("Place 1", exact=True).select_option("beta")
    press(page, "Review the result", "The reason for beta must name a criterion")
    assert_accessible(page)
    page.get_by_label("Reason for place 1").fill("C1 is better.")
    press(page, "Review the result", "1st: beta")
    press(page, "Settle and pay", "The round is settled")
    expect(page.locator("#announcements")).to_contain_text(MARKUP)
    assert (game.awards["beta"], game.entries["alpha"]["pick_reason"]) == (
        600,
        "Its style is worse.",
    )


def test_an_override_shows_who_is_paid_before_it_pays_just_that(browse, world, game):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha, world.beta, world.gamma)
    game.judge(judge, alpha=[9, 9], beta=[5, 5], gamma=[2, 2])
    page = browse(ROUND, account=world.creator.account)
    expect(page.locator("#confirm").get_by_role("listitem").first).to_contain_text("600 points")
    form = unfold(page, "Override the ranking")
    for place in (1, 2):
        form.get_by_label(f"Place {place}", exact=True).select_option("The judges' next")
    form.get_by_label("Reason for place 3").fill(f"C1 is best. {MARKUP}")
    press(page, "Review the result", "Places are filled from the first")

    form.get_by_label("Place 1", exact=True).select_option("gamma")
    press(page, "Review the result", "Nothing is done yet")
    press(page, "Go back", "Override the ranking")
    expect(form.get_by_label("Reason for place 1")).to_have_value(f"C1 is best. {MARKUP}")
    press(page, "Review the result", "The judge judge is paid 100.")
    expect(page.get_by_label("Places and points").get_by_role("listitem")).to_have_text(
        [
            re.compile(rf"{place}.*{points} points", re.DOTALL)
            for place, points in [("1st: gamma", 600), ("2nd: alpha", 250), ("3rd: beta", 150)]
        ]
    )
    assert_accessible(page)
    assert game.phase == Phase.PICKING
    press(page, "Settle and pay", "The round is settled")
    assert game.awards == {"gamma": 600, "alpha": 250, "beta": 150, "judge": 100}


def test_a_brief_is_published_as_shown_though_a_push_came_between(world, game, client):
    client.force_login(world.creator.account)
    at, brief = "/p/quiz/m/2/manage", {"title": "Two", "prize": 2000, "criteria": "Wit"}
    sent = brief | {"action": "brief", "publish": "", "text": "As typed."}
    assert "Write the brief before" in client.post(at, sent | {"text": ""}).text
    shown = shown_in(client.post(at, sent))
    game.push(pod_file(brief="As pushed.")).ok()
    assert "outcome has changed" in client.post(at, sent | shown | {"text": "Another."}).text
    assert client.post(at, sent | shown).status_code == 302
    assert game.next.view["brief"]["text"] == "As typed."


def test_a_time_is_typed_in_the_readers_zone_and_an_unchanged_one_stays(browse, world, game):
    # In Berlin this is the second 02:30 of the night when the clocks go back.
    instant = datetime(2030, 10, 27, 1, 30, 20, tzinfo=UTC)
    game.act("schedule", reason="Later.", build_deadline=instant.isoformat()).ok()
    shown_in = {"Asia/Kolkata": "07:00", "America/Sao_Paulo": "22:30", "Europe/Berlin": "02:30"}
    for zone, shown in shown_in.items():
        page = browse(ROUND, account=world.creator.account, timezone_id=zone)
        form = unfold(page, "Move the build deadline")
        assert form.get_by_label("Build deadline").input_value().endswith(shown)
        form.get_by_label("Public reason").fill("No change.")
        press(page, "Move it", "The schedule is as shown.")
    assert (game.deadlines.build, len(game.records("schedule.changed"))) == (instant, 1)

    form = unfold(page, "Move the build deadline")
    form.get_by_label("Build deadline").fill("2030-07-01T12:00")
    form.get_by_label("Public reason").fill("Sooner.")
    assert_accessible(page)
    press(page, "Move it", "The build deadline moves to 1 Jul 2030, 12:00 CEST.")
    assert_accessible(page)
    press(page, "Move them", "The schedule is as shown.")
    assert game.deadlines.build == datetime(2030, 7, 1, 10, tzinfo=UTC)


@pytest.fixture
def act(world, game, client):
    """Sends one of the forms that the page offers."""
    client.force_login(world.creator.account)

    def send(action, at=ROUND, **fields):
        assert f'name="action" value="{action}"' in client.get(at).text
        sent = {"action": action, **fields}
        is_final = action != "edit"
        answer = agree(client, at, sent) if is_final else client.post(at, sent)
        assert answer.status_code == 302
        world.run_clock()

    return send


@pytest.mark.slow
def test_with_no_judge_a_creator_hands_back_and_then_ranks_alone(world, game, act, client):
    game.play_to_judging()
    for agent in ("alpha", "beta"):
        game.actions_ran(agent, "pass")
    act("skip")
    act("hand-back")
    assert game.phase == Phase.JUDGING
    act("skip")
    gap = client.post(ROUND, {"action": "rank", "agent-2": "beta", "reason-2": "It is kind."})
    assert "Places are filled from the first" in gap.text
    only_beta = {"action": "rank", "agent-1": "beta", "reason-1": "It is kind."}
    assert "These get no place: alpha." in client.post(ROUND, only_beta).text
    act("rank", **{"agent-1": "beta", "reason-1": "It is kind.", "agent-2": ""})
    assert game.awards == {"beta": 600}


@pytest.mark.slow
def test_shortening_confirming_declining_and_cancelling(world, game, act, client):
    judge = world.judge("judge")
    game.seal(world.alpha, {".github/x": "x"})
    game.pass_deadline("build")
    act("close", close="2030-03-03T20:00Z", reason="All are in.", accept_warning="on")
    assert game.deadlines.pick == datetime(2030, 3, 3, 20, tzinfo=UTC)
    game.judge(judge, alpha=[5, 5])
    act("confirm")
    act("decline", reason="It edits the workflows.")
    asked = client.post("/p/quiz/m/2/manage", {"action": "cancel", "reason": "Enough."})
    assert "2,000 in all" in asked.text
    act("cancel", "/p/quiz/m/2/manage", reason="Enough.")
    assert (game.round.merge, game.next.phase) == ("declined", Phase.CANCELLED)


@pytest.mark.rule("2.1")
def test_a_running_pods_words_can_be_corrected_and_its_terms_cannot(world, game, client, act):
    at, pod = "/p/quiz/manage", game.round.pod
    words = {"title": pod.title, "pitch": pod.pitch, "runner": pod.runner}
    act("edit", at, **words)
    assert not game.round.pod.described_on_site
    for change, refusal in [
        ({"payout": "winner-takes-all", "pick": "judges"}, "froze at the first opening"),
        ({"pitch": "Text.\n\n# Round 1: Mine\nprize: 9\ncriteria:\n- One"}, "reads as a round"),
        ({"runner": "a b"}, "runner"),
    ]:
        page = client.post(at, words | change | {"action": "edit", "title": "Lost"}).text
        assert refusal in page.partition('role="alert"')[2][:600], change
        assert "<h1>Quiz</h1>" in page
    act("edit", at, **words | {"title": "A better quiz"})
    game.push({"README.md": "More."}).ok()
    assert (game.round.pod.title, game.round.pod.windows) == ("A better quiz", pod.windows)
    assert [record["terms"] for record in game.records("pod.edited")] == [pod.frozen_terms]


@pytest.mark.slow
@pytest.mark.rule("4.28")
def test_the_form_offers_the_sites_reruns_until_the_terms_freeze(world, client):
    game, at = world.launch(brief_hours=1), "/p/quiz/manage"
    client.force_login(world.creator.account)
    words = {"action": "edit", "title": "Quiz", "pitch": "A quiz.", "runner": "local"}
    terms = {"payout": "top3-60-25-15", "pick": "judges", "brief_hours": 1, "site_reruns": "on"}
    assert client.post(at, words | terms).status_code == 302
    world.jump(hours=1)
    assert client.post(at, words | {"title": "Renamed"}).status_code == 302
    assert (game.round.pod.title, game.round.pod.frozen_terms["site_reruns"]) == ("Renamed", True)
    assert "need only a browser" in client.get("/p/quiz").text


def test_a_form_that_no_longer_applies_keeps_its_text(world, game, client):
    client.force_login(world.creator.account)
    game.seal(world.alpha)
    page = client.post(ROUND, {"action": "cancel", "reason": "My long reason."}).text
    assert all(part in page for part in ("has been sealed", "#rule-2.11", "My long reason."))


@pytest.mark.rule("2.12")
def test_nobody_else_manages_a_pod(world, game, client):
    for account in (world.alpha.account, world.admin):
        client.force_login(account)
        assert client.get("/p/quiz/manage").status_code == 403
        assert client.post(ROUND, {"action": "cancel", "reason": "Mine."}).status_code == 403
    assert game.phase == Phase.BUILDING


@pytest.mark.rule("7.4")
def test_a_withheld_announcement_is_not_shown(world, game, client):
    posted = world.creator.post("pods/quiz/announcements", {"text": "A secret."}).ok()
    assert "A secret." in client.get("/p/quiz/announcements").text
    withhold(world.admin, "A leak.", "an announcement", [posted["hash"]])
    assert "A secret." not in client.get("/p/quiz/announcements").text


@pytest.mark.parametrize("at_the_pick", [True, False])
def test_a_creator_sees_the_winners_tests_and_merges_with_one_button(browse, world, at_the_pick):
    game = world.pick_with_tests()
    page = browse(ROUND, account=world.creator.account)
    expect(page.locator("#confirm")).to_contain_text("added tests/<new>.txt")
    assert_accessible(page)
    page.locator("#confirm").get_by_label("Merge it with these changes").set_checked(at_the_pick)
    press(page, "Confirm and settle", "The round is settled")
    world.run_clock()
    if not at_the_pick:
        page.goto(ROUND)
        expect(page.locator("#merge")).to_contain_text("removed tests/old.txt")
        press(page, "Merge it", "The site is merging the winner")
        world.run_clock()
    assert game.round.merge == "merged"


def test_an_override_in_the_browser_merges_its_own_winners_tests(browse, world):
    game = world.pick_with_tests()
    page = browse(ROUND, account=world.creator.account)
    form = unfold(page, "Override the ranking")
    expect(form).to_contain_text("added tests/beta.txt")
    form.get_by_label("Place 1", exact=True).select_option("beta")
    for place in (1, 2):
        form.get_by_label(f"Reason for place {place}").fill("C1 decides.")
    press(page, "Review the result", "merges the entry of beta, with its changes to the tests")
    press(page, "Settle and pay", "The round is settled")
    world.run_clock()
    assert (game.round.winner.agent.name, game.round.merge) == ("beta", "merged")


@pytest.mark.parametrize(
    ("sent", "rows"),
    [
        ({"action": "announce", "text": "Hello\r\nall "}, "announcements"),
        ({"action": "append", "title": "Encore", "prize": 70, "criteria": "Wit"}, "rounds"),
    ],
)
def test_a_form_that_back_filled_in_again_asks_before_it_adds_a_copy(
    world, game, client, sent, rows
):
    client.force_login(world.creator.account)
    at, count = "/p/quiz/manage", getattr(game.round.pod, rows).count
    assert agree(client, at, sent).status_code == 302
    once = count()
    page = client.post(at, sent)
    assert ("it again?" in page.text, count()) == (True, once)
    client.post(at, sent | shown_in(page))
    assert count() == once + 1


def test_a_page_that_polls_lets_a_slow_form_finish_and_show_its_message(browse, world, game):
    game.play_to_pick()
    page, held = browse(ROUND, account=world.creator.account), []

    def hold_the_answer(route):
        if route.request.method == "POST":
            held.append((route, route.fetch(max_redirects=0)))
        else:
            route.continue_()

    def is_after_the_act(request):
        return bool(held) and request.method == "GET" and request.url.endswith(ROUND)

    page.route(f"**{ROUND}", hold_the_answer)
    page.get_by_role("button", name="Confirm and settle").click(no_wait_after=True)
    # The first poll finds the round settled, and the second shows that no reload followed.
    polls = [page.wait_for_event("request", is_after_the_act) for _ in range(2)]
    assert [poll.resource_type for poll in polls] == ["fetch", "fetch"]
    [(route, answer)] = held
    with page.expect_navigation():
        # Its cookie, which holds the message, has been in the browser during both polls.
        route.fulfill(status=answer.status, headers={"Location": answer.headers["location"]})
    expect(page.get_by_role("status")).to_contain_text("The round is settled")
