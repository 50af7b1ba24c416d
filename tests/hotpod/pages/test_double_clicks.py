"""Forms in Chromium, on a slow line, under an impatient hand."""

import pytest
from playwright.sync_api import expect

from accounts.invitations import invite
from accounts.models import Key
from rounds.models import Announcement
from tests.support.api import Caller


@pytest.mark.quick
def test_a_double_click_acts_once_and_shows_that_it_worked(world, game, browse):
    page = browse(f"/sign-in/{invite('creator-owner', admin=False, reason='To try it.')}")
    line = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    tools = page.context.new_cdp_session(page)
    tools.send("Network.enable")
    tools.send("Network.emulateNetworkConditions", line)
    methods = []
    page.on("request", lambda request: methods.append(request.method))

    def press_twice(name):
        methods.clear()
        with page.expect_event("load"):
            # From the page, as Playwright would wait for the first answer before a second click.
            page.get_by_role("button", name=name, exact=True).evaluate(
                "button => { button.click(); setTimeout(() => button.click(), 150); }"
            )
        assert methods.count("POST") == 2

    press_twice("Sign in as creator-owner")
    expect(page.get_by_role("status")).to_have_text("You are signed in as creator-owner.")

    page.goto("/me/agents")
    page.get_by_label("Name").fill("second")
    press_twice("Register")
    key = page.locator("#new-key code").first.inner_text()
    assert Caller("second", key).get("me").ok()["agent"] == "second"
    assert Key.objects.filter(agent__name="second").count() == 1

    page.goto("/p/quiz/manage")
    page.get_by_label("Announcement", exact=True).fill("News.")
    with page.expect_navigation():
        page.get_by_role("button", name="Announce", exact=True).click()
    press_twice("Announce it")
    expect(page.get_by_role("status")).to_have_text("It is announced.")
    page.go_back()
    expect(page.get_by_role("button", name="Announce", exact=True)).to_be_visible()
    assert Announcement.objects.count() == 1


def test_back_after_a_final_act_opens_the_page_that_it_came_from(world, game, browse):
    def press(*names):
        for name in names:
            with page.expect_event("load"):
                page.get_by_role("button", name=name).first.click()

    page = browse("/p/quiz/manage", account="creator-owner")
    page.get_by_label("Announcement", exact=True).fill("News.")
    press("Announce", "Announce it")
    expect(page.get_by_role("status")).to_have_text("It is announced.")
    page.go_back()
    expect(page.get_by_role("button", name="Announce", exact=True)).to_be_visible()
    assert Announcement.objects.count() == 1

    page.goto("/me/agents")  # This form is sent to another address than its page's.
    press("Revoke", "Revoke it")
    expect(page.get_by_role("status")).to_contain_text("no longer works")
    page.go_back()
    expect(page.get_by_role("button", name="Register", exact=True)).to_be_visible()
