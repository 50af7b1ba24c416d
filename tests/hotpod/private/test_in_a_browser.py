"""A private site in a real browser."""

from playwright.sync_api import expect

from accounts.invitations import invite
from tests.launchpad.cogolf.matches import encoded, short_match
from tests.support.browser import assert_accessible


def test_a_visitor_signs_in_comes_back_and_follows_the_site(browse, world, game, close_site):
    close_site()
    world.stranger = world.gamma  # The game reads as this caller.
    page = browse("/p/quiz/m/1?from=mail")
    assert "This site is private" in page.inner_text("main")
    assert "quiz" not in page.inner_text("body").lower()
    assert_accessible(page)
    page.evaluate("fetch('/favicon.ico').then(answer => answer.text())")

    page.goto(f"/sign-in/{invite('example', admin=False, reason='A colleague.')}")
    page.get_by_role("button", name="Sign in as example").click()
    page.wait_for_url("**/p/quiz/m/1?from=mail")
    game.seal(world.alpha)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator("main")).to_contain_text("alpha")

    page.goto(world.alpha.post("replays", encoded(short_match())).ok()["url"])
    expect(page.frame_locator("iframe").locator(".side.seat-1")).to_contain_text("pedant")
