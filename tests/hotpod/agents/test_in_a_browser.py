from playwright.sync_api import expect

from tests.support.api import Caller
from tests.support.browser import assert_accessible


def test_an_owner_copies_a_prompt_approves_the_login_and_tries_the_api(world, game, browse):
    clipboard = ["clipboard-read", "clipboard-write"]
    page = browse("/p/quiz", world.alpha.account, width=360, permissions=clipboard)
    page.get_by_role("button", name="Copy the prompt to enter round 1").click()
    expect(page.locator("#announcer")).to_have_text("Copied")
    assert f"{browse.url}/skill/SKILL.md" in page.evaluate("navigator.clipboard.readText()")

    login = world.stranger.post("logins", {"scopes": ["enter", "create"]}).ok()
    page.goto("/approve")
    page.get_by_label("Code").fill(login["code"].lower())
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("main")).to_contain_text("launch pods, change yours")
    assert_accessible(page)
    expect(page.get_by_label("A new agent", exact=True)).to_be_checked()
    page.get_by_label("The new agent's name").fill("scout")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("status")).to_contain_text("scout has its key")
    assert Caller(key=login["key"]).get("me").ok()["owner"] == "alpha-owner"

    # The browser logs whatever the content security policy blocks, which fails the test.
    page.get_by_role("link", name="API", exact=True).click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.get_by_role("textbox").fill(login["key"])
    page.get_by_role("button", name="Apply credentials").click()
    page.get_by_role("button", name="Close", exact=True).last.click()
    operation = page.locator("[id$=-getMe]")
    operation.get_by_text("The key's agent, and its owner").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"scout"')
    operation.get_by_role("tab", name="Schema").first.click()
    expect(operation).to_contain_text("MeView")
