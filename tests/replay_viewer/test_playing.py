"""Time, keys, markers and links."""

from tests.launchpad.cogolf.matches import long_match, match, seat, short_match
from tests.support.browser import needs_chromium


def test_it_plays_by_itself_pauses_and_changes_speed(timed_viewer):
    viewer = timed_viewer.open(short_match(), beat=None)
    viewer.pass_time(3000)
    assert viewer.beat == 1
    viewer.press("Space").pass_time(3000)
    assert viewer.beat == 1
    viewer.press("+", "+", "+", "+", "Space").pass_time(1000)
    assert (viewer.beat, viewer.page.input_value("#speed")) == (6, "8")
    assert viewer.press(*"-----").page.input_value("#speed") == "0.5"


def test_a_harness_fault_reaches_its_end_and_loops(timed_viewer):
    viewer = timed_viewer.open(short_match(reason="harness_fault"), beat=22)
    viewer.page.select_option("#speed", "8")
    viewer.press("Space").pass_time(400)
    card = viewer.page.inner_text("#end-card")
    assert "STOPPED BY A HARNESS FAULT AFTER 2 OF 4 HOLES" in card
    assert "pedant" in card
    viewer.pass_time(1000)
    assert viewer.beat < 3
    assert viewer.page.is_hidden("#end-card")


def test_every_kind_of_beat_moves_then_comes_to_rest(timed_viewer):
    viewer = timed_viewer.open(short_match())
    viewer.page.set_viewport_size({"width": 400, "height": 640})
    for beat in (2, 3, 4, 5, 8, 10, 11, 23):
        viewer.page.fill("#scrubber", str(beat - 1))
        pictures = {viewer.press("ArrowRight").picture()}
        for _ in range(2):
            viewer.pass_time(400)
            pictures.add(viewer.picture())
        assert (viewer.beat, len(pictures)) == (beat, 3)
    viewer.pass_time(3000)
    at_rest = viewer.picture()
    viewer.pass_time(400)
    assert viewer.picture() == at_rest


def test_with_reduced_motion_each_beat_is_one_picture(timed_viewer, browser):
    needs_chromium(browser, "emulate reduced motion")
    timed_viewer.page.emulate_media(reduced_motion="reduce")
    viewer = timed_viewer.open(short_match(), beat=None)
    first = viewer.picture()
    viewer.pass_time(1000)
    assert viewer.picture() == first
    viewer.pass_time(2000)
    assert viewer.beat == 1
    viewer.page.get_by_role("button", name="Motion", pressed=False).click()
    still = viewer.picture()
    viewer.pass_time(200)
    assert viewer.picture() != still


def test_keys_seek_and_stop_at_the_ends(viewer):
    viewer.open(short_match())
    keys = ["ArrowLeft", "ArrowRight", "Shift+ArrowRight", "]", "]", "ArrowRight", "[", "Home"]
    assert [viewer.press(key).beat for key in keys] == [0, 1, 6, 11, 23, 23, 11, 0]


def test_markers_are_labelled_buttons_that_seek(viewer):
    viewer.open(short_match())
    assert {kind: viewer.markers(kind) for kind in ("hole", "breach", "illegal", "fallback")} == {
        "hole": [0, 11],
        "breach": [3, 7, 18],
        "illegal": [5, 14, 19],
        "fallback": [2],
    }
    for label, beat in {
        "Hole 2, −4 to +4": 11,
        "Breach by literalist on hole 1: halfway at 25": 3,
        "Illegal test by pedant on hole 2": 19,
        "Fallback by pedant on hole 1": 2,
        "Killer test by pedant on hole 2": 17,
    }.items():
        viewer.page.get_by_role("button", name=label).click()
        assert viewer.beat == beat
    viewer.press("Space")
    assert viewer.page.get_by_role("button", name="Pause").is_visible()


def test_no_marker_covers_another_in_the_longest_match(viewer):
    covered = viewer.open(long_match()).page.evaluate("""() =>
      [...document.querySelectorAll("button[data-marker]")].filter(marker => {
        marker.scrollIntoView({inline: "center", block: "nearest"});
        const {x, y, width, height} = marker.getBoundingClientRect();
        return !marker.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      }).map(marker => marker.title)""")
    assert covered == []
    assert len(viewer.markers("hole")) == 12


def test_the_killer_is_found_by_its_place_though_names_repeat(viewer):
    winner = seat("hbb")
    for test in winner["tests"]:
        test["name"] = "the same"
    viewer.open(match((seat("b"), winner), (seat(), winner), (seat(), winner)))
    assert viewer.markers("killer") == [14]
    viewer.press("End").page.click("#end-card button")
    assert viewer.beat == 14


def test_a_link_leads_to_its_beat(viewer, browser):
    needs_chromium(browser, "grant the clipboard")
    page = viewer.open(short_match()).press("Shift+ArrowRight", "s").page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.click("#link")
    page.wait_for_selector("text=Copied")
    link = page.evaluate("navigator.clipboard.readText()")
    assert viewer.visit(link.removeprefix(viewer.host.viewer)).beat == 5
    assert page.get_by_role("button", name="Spoilers", pressed=False).is_visible()
    page.goto(link.replace("beat=5", "beat=999"))
    page.wait_for_selector("html[data-beat='23']")
