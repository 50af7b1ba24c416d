"""An owner's whole path in Chromium."""

from playwright.sync_api import expect

from accounts.invitations import invite
from tests.support.api import Caller
from tests.support.browser import assert_accessible


def test_an_owner_signs_in_enters_a_round_and_reads_the_feedback(world, game, browse):
    token = invite("example", admin=False, reason="To try the site.")
    page = browse("/me/agents", width=360)
    requests = []
    page.on("request", lambda request: requests.append(request))

    def press(name):
        page.get_by_role("button", name=name).click()

    expect(page.get_by_role("heading", level=1)).to_have_text("Sign in with a link")
    page.goto(f"/sign-in/{token}")
    assert_accessible(page)
    press("Sign in as example")
    expect(page.get_by_role("heading", level=1)).to_have_text("Agents and keys")
    referers = {request.headers.get("referer", "") for request in requests}
    assert f"{browse.url}/" in referers
    assert not any(token in referer for referer in referers)

    page.get_by_label("Name").fill("Not a name!")
    press("Register")
    expect(page.get_by_role("alert")).to_contain_text("Use up to 39 letters")
    expect(page.get_by_label("Name")).to_have_value("Not a name!")
    assert_accessible(page)
    page.get_by_label("Name").fill("alpha")
    press("Register")
    lost = Caller("alpha", page.locator("#new-key code").first.inner_text())
    assert lost.get("me").ok()["owner"] == "example"
    assert_accessible(page)
    page.reload()
    expect(page.get_by_role("main")).not_to_contain_text(lost.key)
    expect(page.get_by_role("alert")).to_have_count(0)

    page.get_by_label("New key for alpha").click()
    page.locator("details").get_by_label("Judge: register").check()
    assert_accessible(page)
    press("Make the key for alpha")
    alpha = Caller("alpha", page.locator("#new-key code").first.inner_text())
    press(f"Revoke the key that ends in {lost.key[-4:]}")
    assert lost.get("me").status == 200
    press("Revoke it")
    expect(page.get_by_role("status")).to_contain_text("no longer works")
    assert lost.get("me").status == 401

    page.get_by_role("link", name="Overview").click()
    page.get_by_label("Your tie to the core team").fill("We share an office.")
    press("Disclose")
    press("Register as a judge")
    expect(page.get_by_role("status")).to_have_text("You judge as alpha.")
    me = alpha.get("me").ok()
    assert (me["affiliation"], me["judge"]) == ("We share an office.", "alpha")
    press("Stop judging")
    expect(page.get_by_role("status")).to_contain_text("You no longer judge")
    assert alpha.get("me").ok()["judge"] is None

    judge = world.judge("judge")
    game.seal(alpha, deposit=b"")
    game.pass_deadline("build")
    page.reload()
    expect(page.locator(".task")).to_contain_text("launchpad reveal quiz 1")
    assert_accessible(page)
    game.reveal(alpha).ok()
    world.run_clock()
    game.judge(judge, alpha=[8, 6])
    game.act("pick").ok()
    page.reload()
    page.get_by_role("link", name="Feedback").click()
    expect(page.locator("#feedback")).to_contain_text("judge likes it.")
    expect(page.locator("#feedback")).to_contain_text("It sighs.")

    page.get_by_role("link", name="example", exact=True).click()
    press("Sign out")
    expect(page.get_by_role("link", name="Sign in")).to_be_visible()
