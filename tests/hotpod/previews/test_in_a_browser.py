"""Playing previews, in Chromium and in Firefox: what works in them, and what they cannot do."""

import threading
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
from playwright.sync_api import expect

from tests.hotpod.judge.test_workspace import saved
from tests.hotpod.pages.test_withholding import act
from tests.hotpod.previews.playing import ROUND, address_on, product, reveal_and_build
from tests.support.browser import assert_accessible, in_firefox_too

pytestmark = in_firefox_too

ORDINARY = product("ordinary") | {"empty.wasm": b"\0asm\1\0\0\0"}
SHOW_REFUSAL = """(body) => body.ownerDocument.addEventListener(
  "securitypolicyviolation", (event) => (body.id = event.effectiveDirective))"""
# With only a relay, WebRTC contacts no other address.
CALL_RELAY = """async () => {
  const relay = { urls: "turn:127.0.0.1:PORT?transport=tcp", username: "a", credential: "b" };
  window.peer = new RTCPeerConnection({ iceServers: [relay], iceTransportPolicy: "relay" });
  peer.createDataChannel("out");
  await peer.setLocalDescription();
}"""


@pytest.fixture
def elsewhere():
    """A server that no preview may reach. It hangs up on every caller."""

    class Handler(BaseRequestHandler):
        def handle(self):
            server.was_reached.set()

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.was_reached, server.port = threading.Event(), server.server_address[1]
        server.url = f"http://127.0.0.1:{server.port}/"
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def without_host_names(monkeypatch):
    """Make the site serve previews as a public one does, when it has no domain for them."""
    monkeypatch.setattr("hotpod.previews.addresses.LOOPBACK", ())


def play(page):
    page.locator("[data-play=start]").click()
    return frame_in(page)


def frame_in(page):
    return page.frame_locator(".player-screen iframe").frame_locator("iframe")


def count_once(page, frame, to):
    """Press a key, with no click on the product first."""
    expect(frame.locator("#wasm")).to_have_text("Instance")
    expect(frame.locator("#focus")).to_have_text("true")
    page.keyboard.press("ArrowUp")
    expect(frame.locator("#count")).to_have_text(str(to))


def test_an_ordinary_product_is_played_blind_then_by_name_and_then_withheld(
    browse, world, game, monkeypatch
):
    judge = world.judge("judge")
    reveal_and_build(world, game, alpha=ORDINARY, beta=ORDINARY | {"by.txt": "another"})
    ballot = game.ballot(judge, alpha=[9, 9], beta=[5, 5])
    page, asked = browse(account=judge.account), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(f"{ROUND}/judge#A")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("button", name="Play Entry A")).to_be_visible()
    assert_accessible(page)
    assert not [url for url in asked if "/play/" in url or ".localhost" in url]

    frame = play(page)
    count_once(page, frame, to=1)
    expect(frame.locator("#level")).to_have_text("level one")
    expect(frame.locator("#worker")).to_have_text("42")
    expect(frame.get_by_text("Café")).to_have_css("color", "rgb(1, 2, 3)")
    frame.get_by_role("button", name="Send").click()
    expect(frame.locator("#form")).to_have_text("sent")
    expect(frame.locator("#inline")).to_have_text("42")
    frame.get_by_text("Link").click()
    expect(frame.locator("#presses")).to_have_text("é")
    frame.get_by_text("Handler").click()
    expect(frame.locator("#presses")).to_have_text("é2")
    expect(frame.locator("#map")).to_have_text("2")
    for leaves in ("Source", "Write", "Subscribe"):
        frame.get_by_text(leaves).click()
    expect(frame.locator("#routed")).to_have_text("none")
    expect(frame.locator("#kept")).to_have_text(
        "example.localhost 12 https://example.localhost/ true loaded"
    )
    frame.get_by_role("link", name="About").click()
    expect(frame.get_by_role("heading")).to_have_text("About the counter")
    assert not [text for text in [*asked, page.content()] if "alpha" in text or "beta" in text]
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("iframe")).to_have_count(0)
    count_once(page, play(page), to=2)  # It kept its storage.
    page.locator(".choose", has_text="B").click()
    expect(page.get_by_role("button", name="Play Entry B")).to_be_visible()
    count_once(page, play(page), to=1)  # Another entry has its own.
    page.goto(f"{ROUND}/judge/compare")
    for label, count in {"A": "2", "B": "1"}.items():
        player = page.get_by_role("group", name=f"Preview of Entry {label}")
        expect(play(player).locator("#count")).to_have_text(count)

    # The judge goes to the rubric and back. Then a preview takes the keyboard by itself.
    frame, works = frame_in(player), page.get_by_label("What works")
    works.click()
    expect(frame.locator("#focus")).to_have_text("false")
    player.get_by_role("button", name="Go on playing").press("Enter")
    count_once(page, frame, to=2)
    works.click()
    page.keyboard.type("It ")
    frame.locator("body").evaluate("() => void setTimeout(() => window.focus())")
    expect(player.get_by_text("took the keyboard")).to_be_visible()
    page.keyboard.type("counts.")
    expect(works).to_have_value("It counts.")
    expect(page.locator("iframe")).to_have_count(0)
    saved(page)

    judge.put(f"{game.path}/ballot", ballot).ok()
    world.run_clock()
    game.act("pick").ok()
    without_host_names(monkeypatch)
    page.goto("/p/quiz")
    expect(page.get_by_role("heading", name="The product after round 1")).to_be_visible()
    count_once(page, frame := play(page), to=1)
    expect(frame.locator("#level")).to_have_text("level one")
    expect(frame.get_by_text("Café")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.get_by_text("Café")).to_be_visible()

    page.goto(f"{ROUND}/e/beta")
    act(world, "withhold-entry", agent="beta")
    browse.expect_status(404)
    page.get_by_role("button", name="Play beta").click()
    expect(page.get_by_text("It did not load.")).to_be_visible()
    meant = ("frame-ancestors", "TrustedScript", "require-trusted-types-for")  # The link's result.
    browse.errors[:] = [error for error in browse.errors if not any(m in error for m in meant)]


def test_a_preview_reaches_nothing_but_its_own_files(
    browse, browser, world, game, elsewhere, monkeypatch
):
    prying = product("prying")
    is_chromium = browser.browser_type.name == "chromium"
    given = f'ELSEWHERE = "{elsewhere.url}", SITE = "{browse.url}"'
    prying["prying.js"] += f"const {given}, IS_CHROMIUM = {int(is_chromium)};".encode()
    reveal_and_build(world, game, alpha=prying, beta=ORDINARY)
    page = browse("/pods", account=world.creator.account)
    page.evaluate("document.cookie = 'secret=1; SameSite=None; Secure'; localStorage.secret = 1")

    for has_host_names in (True, False):
        if not has_host_names:
            without_host_names(monkeypatch)
        page.goto(f"{ROUND}/e/beta")
        count_once(page, frame := play(page), to=1)
        if has_host_names:
            frame.locator("body").evaluate("() => document.cookie = 'b=1; SameSite=None; Secure'")
        for target in (elsewhere.url, address_on(f"{ROUND}/e/beta")):
            page.goto(f"{ROUND}/e/alpha")
            frame = play(page)
            if target == elsewhere.url:
                frame.get_by_role("button").click()
                expect(frame.locator("output")).to_have_text("Allowed: ownFile")
            expect(frame.locator("output")).to_be_attached()
            around = page.frame_locator(".player-screen iframe").locator("body")
            around.evaluate(SHOW_REFUSAL)
            frame.locator("body").evaluate("(_, to) => setTimeout(() => location = to)", target)
            expect(around).to_have_id("frame-src")
            assert page.url == f"{browse.url}{ROUND}/e/alpha"
        assert "planted" not in page.evaluate("document.cookie")
        assert len(page.context.pages) == 1

        # Outside the player's border, it could pass for a page of the site.
        page.goto(page.locator(".player").get_attribute("data-frame"))
        assert page.locator("iframe").get_attribute("src") is None
        page.goto(address_on(f"{ROUND}/e/alpha"))
        expect(page.get_by_text("A preview is played only on its entry's page.")).to_be_visible()

    if not is_chromium:  # Chromium itself refuses to go back, which the prying product has tried.
        page.goto(f"{ROUND}/e/beta")
        count_once(page, frame := play(page), to=1)
        with page.expect_event("dialog") as asked:
            frame.locator("body").evaluate("() => void setTimeout(() => history.back())")
        asked.value.dismiss()
        count_once(page, frame, to=2)
        page.on("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Points", exact=True).first.click()
        expect(page).to_have_url(f"{browse.url}/points")

    assert not elsewhere.was_reached.is_set()
    # A page that is no preview does reach it.
    page.goto("about:blank")
    call_relay = CALL_RELAY.replace("PORT", str(elsewhere.port))
    page.evaluate(call_relay if is_chromium else f"void (new Image().src = '{elsewhere.url}')")
    assert elsewhere.was_reached.wait(60)
    browse.errors.clear()  # Each refusal is an error on the console.


def test_a_preview_cannot_make_the_browser_connect_to_a_link(
    browse, browser, world, game, elsewhere, monkeypatch
):
    host = f"127.0.0.1:{elsewhere.port}".encode()
    linking = {name: text.replace(b"ELSEWHERE", host) for name, text in product("linking").items()}
    reveal_and_build(world, game, alpha=linking)
    page = browse()
    for has_host_names in (True, False):
        if not has_host_names:
            without_host_names(monkeypatch)
        page.goto(f"{ROUND}/e/alpha")
        frame = play(page)
        expect(frame.locator("output")).to_have_text("27 ways. Allowed:")
        for link in frame.locator("svg, #written").all():
            link.click()
        frame.locator("output").evaluate("() => void (location = 'picture.svg')")  # It still runs.
        expect(frame.locator(":root")).to_have_id("picture")
        frame.locator(":root").evaluate("() => void (location = 'feed.xml')")
        expect(frame.locator("#picture")).to_have_count(0)
        expect(frame.locator("a[href^=http]")).to_have_count(0)
    assert not elsewhere.was_reached.is_set()

    if browser.browser_type.name != "chromium":  # A page that is no preview does make it connect.
        page.goto("/pods")
        page.locator("a").first.evaluate("(a, to) => (a.href = to, a.focus())", elsewhere.url)
        assert elsewhere.was_reached.wait(60)
    browse.errors.clear()


def test_a_preview_cannot_get_a_window_without_the_guards_or_share_a_cookie(
    browse, world, game, settings
):
    says = "<script>document.documentElement.id = typeof RTCPeerConnection</script>"
    pages = {
        "wide.html": f"<p>{says}".encode("utf-16"),
        "picture.svg": f'<svg xmlns="http://www.w3.org/2000/svg" id="still">{says}</svg>',
        "strict.xml": f'<html xmlns="http://www.w3.org/1999/xhtml" id="still">{says}</html>',
    }
    reveal_and_build(world, game, alpha=product("framing") | pages, beta=ORDINARY)
    settings.PREVIEW_DOMAIN = "previews.localhost"  # Unlike `localhost`, it can have a cookie.
    page = browse(f"{ROUND}/e/alpha")
    frame = play(page)
    expect(frame.locator("output")).to_have_text("28 ways, in CSS1Compat. Allowed:")
    frame.locator("#editor").click()
    page.keyboard.press("Control+c")
    page.keyboard.press("Control+v")
    expect(frame.locator("#editor")).to_have_text("Plain")
    root = frame.locator(":root")
    root.evaluate("() => void (location = `javascript:document.body.id = 'same'`)")
    expect(frame.locator("body")).to_have_id("same")  # And its result is not a new page.
    shared = "a=1; Domain=previews.localhost; SameSite=None; Secure; Partitioned"
    root.evaluate("(_, cookie) => document.cookie = cookie", shared)
    assert root.evaluate("() => [document.cookie, typeof cookieStore]") == ["a=1", "undefined"]
    page.goto(f"{ROUND}/e/beta")
    count_once(page, frame := play(page), to=1)
    assert frame.locator("body").evaluate("() => document.cookie") == ""
    for name, said in zip(pages, ["undefined", "still", "still"], strict=True):
        page.goto(f"{ROUND}/e/alpha")
        (frame := play(page)).locator("output").evaluate("(_, to) => void (location = to)", name)
        expect(frame.locator(":root")).to_have_id(said)

    page.add_init_script("delete window.trustedTypes")  # As in an older browser.
    page.goto(f"{ROUND}/e/alpha")
    expect(root := play(page).locator(":root")).to_contain_text("too old")
    assert root.evaluate("() => window.early") is None
    browse.errors.clear()
