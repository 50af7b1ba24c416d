"""What a host expects of the bundle, and what a spectator sees of a bad file."""

import gzip
import json

import pytest
from playwright.sync_api import expect

from launchpad import limits
from tests.launchpad.cogolf.matches import edited, encoded, short_match

GOOD = encoded(short_match())
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def with_value(place, value):
    return json.dumps(edited(short_match(), place, value)).encode()


def heard_by_a_parent(viewer, address):
    """The frame is far off screen and on another origin, where it gets no animation frames."""
    parent = f"""<script>heard = []; onmessage = event => heard.push(event.data)</script>
        <iframe style="margin-top: 9000px" src="{viewer.host.viewer}#replay={address}"></iframe>"""
    viewer.page.goto(
        viewer.host.put(parent.encode(), "text/html").replace("127.0.0.1", "localhost")
    )
    viewer.page.wait_for_function("heard.length > 1")
    return viewer.page.evaluate("heard")


def test_a_parent_hears_loading_then_ready(viewer):
    assert heard_by_a_parent(viewer, viewer.host.put(GOOD)) == [
        {"src": "coworld-replay", "type": "loading"},
        {"src": "coworld-replay", "type": "ready"},
    ]
    assert viewer.page.frames[1].get_attribute("html", "data-replay-loaded") == "true"


def test_a_missing_file_is_an_error_for_the_parent_the_page_and_the_spectator(viewer):
    loading, error = heard_by_a_parent(viewer, "/gone")
    assert (loading["type"], error["src"], error["type"]) == ("loading", "coworld-replay", "error")
    assert "HTTP 404" in error["message"]
    frame = viewer.page.frames[1]
    assert frame.get_attribute("html", "data-replay-error") == error["message"]
    assert frame.get_attribute("html", "data-replay-loaded") is None
    assert error["message"] in frame.inner_text("[role=alert]")


def test_the_fragment_wins_over_the_query(viewer):
    good = viewer.host.put(GOOD)
    assert viewer.visit(f"?replay={good}").error is None
    assert viewer.visit(f"?replay=/gone#replay={good}").error is None
    assert "404" in viewer.visit(f"?replay={good}#replay=/gone").error


@pytest.mark.parametrize("file", [gzip.compress(GOOD), b"\xef\xbb\xbf" + GOOD], ids=["gzip", "bom"])
def test_a_file_saved_another_way_plays(viewer, file):
    assert "pedant wins" in viewer.open(file).press("End").text("#end-card")


def test_it_fetches_nothing_but_itself_and_the_replay(viewer):
    replay, asked = viewer.host.put(GOOD), []
    viewer.page.on("request", note := lambda request: asked.append(request.url))
    viewer.visit(f"#replay={replay}").press("ArrowRight", "End")
    viewer.page.remove_listener("request", note)
    assert [url for url in asked if not url.startswith(f"{viewer.host.url}/some/")] == [replay]


BAD_FILES = {
    "is empty": b"",
    "cut short, after 900 bytes": GOOD[:900],
    "gzipped, and damaged or cut short": gzip.compress(GOOD)[:200],
    f"not JSON at byte {len(GOOD)}": GOOD + b"x",
    "not JSON at byte 0": b"<html></html>",
    "its format is not": b'{"format": "chess"}',
    "not UTF-8": GOOD[:5] + b"\xff" + GOOD[5:],
    "of version 2": with_value("version", 2),
    "it is not JSON at byte": with_value("events[3].args", float("nan")),
    "unknown kind of beat at events[4].kind": with_value("events[4].kind", "mulligan"),
    "wrong value just before byte": with_value("holes[0].spec.title", 7),
    "at events[3].outcome": with_value("events[3].outcome", "held"),
    "at events[1].slot": with_value("events[1].slot", 200),
    "at events[5].": with_value("events", short_match()["events"][:5]),
    "at holes[0].seats[0]": with_value("holes[0].seats[0].par_fails", 250),
    "at holes[1].cumulative": with_value("holes[1].cumulative", [9, -9]),
    "at result.breaches": with_value("result.breaches", [9, 9]),
    "at result.killer_test": with_value("result.killer_test", None),
    "deeper than the limit of 64": b"[" * 65,
    "over the limit of 8 MiB": gzip.compress(b" " * (limits.REPLAY_BYTES + 1)),
}


def test_each_bad_file_gives_a_visible_message(viewer):
    page = viewer.open(GOOD).page
    for cause, file in BAD_FILES.items():
        page.goto(f"{viewer.host.viewer}#replay={viewer.host.put(file)}")
        expect(page.get_by_role("alert")).to_contain_text(cause, use_inner_text=True)
        assert cause in viewer.error


@pytest.mark.parametrize("address", ["javascript:alert(1)", "data:,{}", "/gone<a href=x>"])
def test_the_error_card_links_to_nothing(viewer, address):
    assert viewer.visit(f"#replay={address}").error
    assert viewer.page.locator("a:visible").count() == 0


def test_a_file_can_be_chosen_or_dropped_and_replaces_the_last(viewer, tmp_path):
    page = viewer.visit("").page
    assert "Drop a replay file here" in page.inner_text("body")
    (tmp_path / "match.gz").write_bytes(gzip.compress(GOOD))
    with page.expect_file_chooser() as choosing:
        page.get_by_role("button", name="Open a replay file").click()
    choosing.value.set_files(tmp_path / "match.gz")
    page.wait_for_selector("#scoreboard >> text=pedant")
    assert viewer.error is None

    page.evaluate(DROP, ["other.json", encoded(short_match(names=("north", "south"))).decode()])
    page.wait_for_selector("#scoreboard >> text=south")
    assert "pedant" not in viewer.text("#match")
    assert page.is_hidden("#link")

    page.evaluate(DROP, ["notes.txt", "Buy milk"])
    page.wait_for_selector("text=not a cogolf replay")
    assert page.is_hidden("#match")
