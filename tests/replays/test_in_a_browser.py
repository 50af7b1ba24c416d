import json
import re
import signal
import subprocess
import sys

import httpx
from playwright.sync_api import expect

from accounts.administration import withhold
from launchpad import limits
from tests.launchpad.cogolf.matches import awkward_match, edited, encoded, short_match
from tests.replay_viewer.host import Host
from tests.support.browser import assert_accessible


def send(page, content):
    file = {"name": "replay.json", "mimeType": "application/json", "buffer": content}
    page.get_by_label("File").set_input_files(file)
    page.get_by_role("button", name="Upload", exact=True).click()


def test_a_replay_goes_from_the_form_to_the_gallery_and_its_round(browse, world, game, tmp_path):
    page = browse("/replays", account=world.creator.account, width=360)
    assert "No replay is here yet" in page.inner_text("main")
    page.get_by_role("link", name="Upload a replay").click()
    (tmp_path / "large").write_bytes(b" " * (limits.REPLAY_BYTES + 1))
    page.get_by_label("File").set_input_files(tmp_path / "large")
    assert "8 MiB" in page.get_by_label("File").evaluate("input => input.validationMessage")
    send(page, encoded(edited(short_match(), "events[3].outcome", "held")))
    page.wait_for_selector("text=events[3].outcome")
    assert_accessible(page)

    page.get_by_label("Round").select_option(index=1)
    send(page, encoded(awkward_match()))
    expect(page.frame_locator("iframe").locator(".side.seat-0")).to_contain_text("<b>🎯 名前</b>")
    assert "Sent by creator-owner" in page.inner_text("main")
    for path in (page.url, "/replays", "/p/quiz/m/1"):
        page.goto(path)
        assert "<b>🎯 名前</b>" in page.inner_text("main")
        assert_accessible(page)


def test_a_beat_can_be_linked_to_and_embedded_on_another_site(browse, upload):
    kept = upload().ok()
    page = browse(f"{kept['url']}?beat=17")
    expect(page.frame_locator("iframe").locator(".shot")).to_contain_text("halfway at 45")

    offered = page.inner_text(".command code")
    sandboxed = f'<iframe sandbox="allow-scripts" src="{kept["embed_url"]}#beat=23"></iframe>'
    with Host() as elsewhere:
        html = f'<link rel="icon" href="data:,">{offered}{sandboxed}'
        page.goto(elsewhere.put(html.encode(), "text/html"))
        plain, boxed = (page.locator("iframe").nth(each).content_frame for each in (0, 1))
        expect(plain.locator(".side.seat-1")).to_contain_text("pedant")
        expect(boxed.locator("#end-card h2")).to_contain_text("wins")
        elsewhere.shutdown()


def test_the_watch_page_fits_pauses_links_to_itself_and_remembers_spoilers(browse, world, upload):
    kept = upload().ok()
    page = browse("/replays")
    page.set_viewport_size({"width": 1366, "height": 625})
    expect(page.locator(".match-card b")).to_have_count(2)
    page.get_by_role("button", name="Hide spoilers").click()
    expect(page.get_by_role("button", name="Show spoilers")).to_be_visible()
    expect(page.locator(".match-card :is(b, i.seat-0, i.seat-1), #standings")).to_have_count(0)

    page.locator(".match-card > a").click()
    viewer = page.frame_locator("iframe")
    expect(viewer.locator("#spoilers")).to_have_attribute("aria-pressed", "false")
    expect(viewer.locator("#play")).to_have_attribute("aria-label", "Pause")
    for label in ("Play", "Pause", "Play"):
        page.keyboard.press("Space")
        expect(viewer.locator("#play")).to_have_attribute("aria-label", label)
    box = viewer.locator(".controls").bounding_box()
    assert (page.evaluate("scrollY"), box["y"] + box["height"] <= 625) == (0, True)
    link = viewer.locator("#link").get_attribute("href")
    assert re.fullmatch(rf"{kept['url']}\?beat=\d+&spoilers=off", link)
    beat = int(viewer.locator("#scrubber").input_value())
    for key, steps in [("Shift+ArrowRight", 5), ("ArrowLeft", 4)]:
        page.locator("h1").click()  # The viewer loses the focus.
        page.keyboard.press(key)
        expect(viewer.locator("#scrubber")).to_have_value(str(beat + steps))

    viewer.locator("#spoilers").click()
    page.wait_for_function("() => document.cookie.includes('spoilers=on')")
    page.goto("/replays")
    expect(page.locator(".match-card b")).to_have_count(2)

    withhold(world.admin, "It holds a password.", "a replay", [kept["hash"]])
    browse.expect_status(409)
    page.goto(kept["embed_url"])
    expect(page.get_by_role("alert")).to_contain_text("withheld this content: It holds a password.")


def test_view_plays_a_file_with_no_site_until_interrupted(chromium, tmp_path):
    (tmp_path / "match.json").write_bytes(encoded(short_match()))
    command = [sys.executable, "-m", "launchpad", "replay", "view", "--no-browser", "--json"]
    with subprocess.Popen([*command, tmp_path / "match.json"], stdout=subprocess.PIPE) as view:
        try:
            url = json.loads(view.stdout.readline())["url"]
            with chromium.new_page() as page:
                page.goto(url)
                expect(page.locator(".side.seat-1")).to_contain_text("pedant")
            unguessed = httpx.URL(url).join("/replay.json")
            assert unguessed.host == "127.0.0.1"
            assert httpx.get(unguessed, trust_env=False).status_code == 404
        finally:
            view.send_signal(signal.SIGINT)
    assert view.returncode == 0
