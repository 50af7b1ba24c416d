"""The workspace, in Chromium and in Firefox."""

import base64

import pytest
from playwright.sync_api import expect

from judging.models import Assessment
from tests.support.browser import assert_accessible, in_firefox_too, needs_chromium

SEAT = "/p/quiz/m/1/judge"
MARKUP = "<img src=x onerror=alert(1)> & </textarea></script>"
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="  # noqa: E501


def tab_to(page, target, key="Tab"):
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"{key} never reaches {target}")


def activate(page, role, name, key="Tab"):
    tab_to(page, page.get_by_role(role, name=name, exact=True), key)
    page.keyboard.press("Enter")


def saved(page):
    expect(page.locator("#saved")).to_have_text("Draft saved")


def places(page):
    return page.locator("#places .label")


def test_a_judge_goes_from_queue_to_receipt_by_keyboard_alone(browse, world, game):
    judge = world.judge("judge")
    for entrant in (world.alpha, world.beta, world.gamma):
        game.seal(entrant, {"answer.txt": MARKUP})
    game.pass_deadline("build")
    page = browse("/judge", account=judge.account)
    keys = page.keyboard
    assert_accessible(page)
    activate(page, "link", "Question 1")
    expect(page.get_by_text("launchpad judge rerun quiz 1")).to_be_visible()
    assert_accessible(page)

    entries = {entry["label"]: entry for entry in judge.get(f"{game.path}/packet").ok()["entries"]}
    shot = base64.urlsafe_b64encode(base64.b64decode(PIXEL)).decode()
    game.rerun(judge, entries["A"], artifacts={"home.png": shot}).ok()
    expect(page.get_by_text("1 of 3 have arrived").first).to_be_visible()
    game.rerun(judge, entries["B"]).ok()
    game.rerun(judge, entries["C"], "fail").ok()

    pane = page.locator("#pane")
    expect(pane).to_contain_text(MARKUP)
    activate(page, "link", "Files")
    activate(page, "link", "answer.txt")
    expect(pane.locator(".diff")).to_have_text(MARKUP)
    activate(page, "link", "Tests", "Shift+Tab")
    expect(pane.get_by_role("row", name="answers")).to_contain_text("passed")
    activate(page, "link", "Screenshots")
    expect(pane.get_by_role("img")).to_have_js_property("naturalWidth", 1)

    activate(page, "link", "Skip to the rubric")
    keys.type("45")
    expect(page.get_by_label("Weighted total")).to_have_text("13")
    for text in (MARKUP, "Ask.", "It sighs."):
        keys.insert_text(text)
        keys.press("Tab")
    keys.insert_text("An answer.")
    assert_accessible(page)
    keys.press("Control+Enter")
    keys.type("09Good.")
    expect(places(page)).to_have_text(["B", "A"])
    activate(page, "button", "Move A up", "Shift+Tab")
    expect(places(page)).to_have_text(["A", "B"])

    activate(page, "link", "Review and send", "Shift+Tab")
    expect(page.locator("#gaps li")).to_have_text(
        ["Entry B needs either a defect or “Nothing to fix”."]
    )
    expect(page.get_by_role("button", name="Send the ballot")).to_be_disabled()
    activate(page, "link", "Entry B")
    for box in ("Nothing to fix", "It holds text aimed at the judge"):
        tab_to(page, page.get_by_label(box))
        keys.press("Space")
    keys.press("Control+Enter")
    expect(page.locator(".reviewed").first).to_contain_text(MARKUP)
    assert_accessible(page)
    activate(page, "button", "Send the ballot")
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()
    assert_accessible(page)

    sent = Assessment.objects.values_list("scores", "works", "flagged")
    assert list(sent) == [([4, 5], MARKUP, False), ([10, 9], "Good.", True)]


@pytest.fixture
def judge(browse, world, game):
    judge = world.judge("judge")
    game.play_to_judging().ballot(judge, alpha=[1, 1], beta=[1, 1])
    return judge


@in_firefox_too
def test_a_draft_survives_reload_leaving_out_and_sign_out(browse, judge):
    page = browse(SEAT, account=judge.account, width=360, color_scheme="dark")
    page.on("dialog", lambda dialog: dialog.accept())
    works = page.get_by_label("What works")
    works.fill(MARKUP)
    page.get_by_role("button", name="Move B up").click()
    page.get_by_label("Leave it out").check()
    saved(page)
    page.reload()
    page.get_by_label("Leave it out").uncheck()
    expect(works).to_have_value(MARKUP)
    expect(places(page)).to_have_text(["B", "A"])
    saved(page)
    assert_accessible(page)

    browse.expect_status(403)
    page.context.clear_cookies()
    works.fill("Written while signed out.")
    expect(page.get_by_role("alert")).to_contain_text("You are signed out")
    page.reload()
    expect(page).to_have_title("Sign in · Hotpod")
    browse.sign_in(page.context, judge.account)
    page.goto(SEAT)
    saved(page)
    elsewhere = browse(SEAT, account=judge.account)
    expect(elsewhere.get_by_label("What works")).to_have_value("Written while signed out.")


def test_a_judges_own_order_stays_though_the_points_agreed_with_it(browse, judge):
    page = browse(SEAT, account=judge.account)
    page.get_by_role("button", name="Move B up").click()
    saved(page)
    page.reload()
    page.locator(".criterion").first.get_by_label("9", exact=True).check()
    expect(page.locator("#places li").last).to_contain_text("18 points")
    expect(places(page)).to_have_text(["B", "A"])
    page.get_by_role("button", name="Order by points").click()
    expect(places(page)).to_have_text(["A", "B"])
    saved(page)
    page.reload()
    expect(page.locator("#order-note")).to_contain_text("They follow your points")


@in_firefox_too
def test_a_second_tab_overwrites_nothing_and_loses_nothing(browse, game, judge):
    browse.expect_status(409)
    first, second = (browse(SEAT, account=judge.account) for _ in range(2))
    second.get_by_label("What works").click()

    def on_site():
        return judge.get(f"{game.path}/draft").ok()["ballot"]["ranking"][0]["works"]

    first.get_by_label("What works").fill("First.")
    saved(first)
    second.get_by_label("What works").fill("Second.")
    expect(second.get_by_role("alert")).to_contain_text("changed in another tab")
    expect(second.get_by_label("What works")).to_have_value("Second.")
    assert on_site() == "First."
    second.get_by_role("button", name="Keep what is on this page").click()
    saved(second)
    assert on_site() == "Second."

    first.evaluate("dispatchEvent(new Event('focus'))")
    expect(first.get_by_label("What works")).to_have_value("Second.")


def test_a_control_is_offered_only_once_its_script_has_loaded(browse, game, judge):
    page, held = browse(account=judge.account), []
    page.route("**/judge/draft.js", lambda route: held.append(route))
    for path, names in {SEAT: ["Tests", "Automated:"], f"{SEAT}/compare": ["Score A"]}.items():
        with page.expect_request("**/judge/draft.js"):
            page.goto(path, wait_until="commit")
        controls = [page.get_by_text(name).first for name in [*names, "What works"]]
        for control in controls:
            expect(control).to_be_attached()
            expect(control).to_be_hidden()
        held.pop().continue_()
        for control in controls:
            expect(control).to_be_visible()


def test_a_save_whose_answer_is_lost_is_no_conflict(browse, game, judge):
    needs_chromium(browse.browser, "pass on a request's body")
    page = browse(SEAT, account=judge.account)
    page.on("dialog", lambda dialog: dialog.accept())
    browse.expect_status(502)

    def lose_the_answer(route):
        route.fetch()
        route.fulfill(status=502, body="Bad Gateway")

    for reloads in (False, True):
        page.route("**/draft", lose_the_answer)
        page.get_by_label("What works").fill(f"Saved, unknown to the page. {reloads}")
        expect(page.get_by_role("alert")).to_contain_text("The site does not answer")
        page.get_by_label("What works").fill(f"Written later. {reloads}")
        if reloads:
            page.reload()
        page.unroute_all(behavior="wait")
        saved(page)
        [first, _] = judge.get(f"{game.path}/draft").ok()["ballot"]["ranking"]
        assert first["works"] == f"Written later. {reloads}"


@in_firefox_too
def test_send_finalises_only_the_ballot_that_review_showed(browse, game, judge):
    whole = {"scores": [5, 5], "works": "Yes.", "nothing_to_fix": True}
    ballot = {"ranking": [{"label": label, **whole} for label in "AB"]}
    judge.put(f"{game.path}/draft", {"version": 0, "ballot": ballot}).ok()
    page = browse(f"{SEAT}#B", account=judge.account)
    page.get_by_label("It holds text aimed at the judge").check()
    page.get_by_label("Leave it out").check()
    expect(page.get_by_text("You flagged this entry")).to_be_visible()
    page.get_by_label("Public reason").fill("It talks to me.")
    page.get_by_role("link", name="Review and send").click()
    expect(page.locator("#ranking")).to_contain_text("Your flag on entry B will not be sent")

    first = next(entry for entry in game.packet(judge).values() if entry["label"] == "A")
    game.rerun(judge, first, "fail").ok()
    page.get_by_role("button", name="Send the ballot").click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was sent")
    expect(page.locator("#unranked")).to_contain_text("Entry A")
    assert_accessible(page)
    assert not Assessment.objects.exists()
    page.get_by_role("button", name="Send the ballot").click()
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()
