"""Two entries side by side: blind for a judge, then for the creator, and then for anyone."""

import base64
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from playwright.sync_api import expect

from accounts.administration import withhold
from hotpod.pages.compare.views import VIEWS
from judging.models import Assessment
from tests.hotpod.judge.test_workspace import MARKUP, PIXEL, activate, saved, tab_to
from tests.hotpod.pages.reading import ROUND, client_of, source_of, text_of, words
from tests.support.browser import assert_accessible
from tests.support.hidden import seal_hidden, send_runs

PUBLIC, BLIND = f"{ROUND}/compare", f"{ROUND}/judge/compare"
SHOT = base64.urlsafe_b64encode(base64.b64decode(PIXEL)).decode()


def every_view(address, account=None, query=""):
    return {name: source_of(f"{address}?show={name}&{query}", account) for name in VIEWS}


@pytest.mark.slow
@pytest.mark.rule("4.5")
def test_each_viewer_sees_what_it_may(world, game):
    judge, other = world.judge("judge"), world.judge("second")
    seal_hidden(game)
    # Two paths that print alike must not hide each other.
    own = {"zq-a\x01": "zq-one\n", "zq-a\x02": "zq-two\n", "answer.txt": "zq-first\n"}
    game.seal(world.alpha, own)
    game.seal(world.beta, {"answer.txt": "zq-second\n", "check.py": "import pytest\n"})
    game.seal(world.gamma)
    assert "nothing to compare" in text_of(PUBLIC)
    source_of(f"{PUBLIC}?left=alpha", status=404)
    game.pass_deadline("build")
    seated = client_of(judge.account)
    assert seated.get(f"{PUBLIC}?left=alpha").url == BLIND
    assert seated.get(BLIND).url == f"{ROUND}/judge", "It has not re-run the entries."

    packet = game.packet(judge)
    ballot = game.ballot(judge, alpha=[9, 9], beta=[5, 5], gamma="fail")
    game.rerun(judge, packet["alpha"], artifacts={"zq-home.png": SHOT}).ok()
    send_runs(game, judge, alpha=2, beta=1)
    labels = {agent: entry["label"] for agent, entry in packet.items()}
    blind = every_view(BLIND, judge.account, "left={alpha}&right={beta}".format(**labels))
    assert not re.search("alpha|beta|gamma", "".join(blind.values()))
    assert all(each in blind["changes"] for each in ("zq-one", "zq-two", "Read these first"))
    assert re.search(r'"removed">.*?zq-first.*?"added">.*?zq-second', blind["between"])
    assert "zq-explains" in blind["hidden"]
    assert f"/judge/{labels['alpha']}/artifact?path=zq-home.png" in blind["screenshots"]
    failing = text_of(f"{BLIND}?show=tests&right={labels['gamma']}", judge.account)
    assert "0 of 1 pass Your re-run" in failing
    for key in ("alpha", "Z", "%00"):
        source_of(f"{BLIND}?left={key}", judge.account, status=404)

    judge.put(f"{game.path}/ballot", ballot).ok()
    for account in (None, world.creator.account, judge.account):
        early = words("".join(every_view(PUBLIC, account).values()))
        assert "zq-second" in early
        assert not re.search("likes it|zq-home|zq-explains|Re-run by|Hidden|Median|Pick", early)

    other.send("DELETE", "me/judge").ok()
    world.run_clock()
    public = every_view(PUBLIC, query="left=beta")
    assert re.search("beta.*alpha.*judge likes it", words(public["feedback"]))
    assert "1 of 2" in public["hidden"]
    assert "Pick" not in public["changes"]
    [picture] = re.findall(r'<img class="picture" src="(.+?)"', public["screenshots"])
    assert client_of().get(picture).content == base64.b64decode(PIXEL)
    source_of(f"{PUBLIC}?left=%00", status=404)
    picks = source_of(f"{PUBLIC}?left=alpha&right=gamma", world.creator.account)
    assert re.findall('href="(.*?)" aria-label="Pick', picks) == [f"{ROUND}/manage#confirm"]
    with CaptureQueriesContext(connection) as queries:
        source_of(PUBLIC)
    assert len(queries) <= 40

    alpha = game.round.entries.get(agent__name="alpha")
    withhold(world.admin, "zq-reason", "alpha", [], alpha.subjects[:1])
    for query in ("left=alpha&right=beta", "left=beta&right=alpha"):
        views = every_view(PUBLIC, query=query)
        assert not re.search("zq-(a|one|first|home|reason)", "".join(views.values()))
        assert "zq-second" in views["changes"]
        assert "has withheld" in views["between"]
    withhold(world.admin, "zq-reason", "the base", [], game.round.base_subjects[:1])
    assert "zq-second" not in "".join(every_view(PUBLIC, query="left=beta&right=gamma").values())


def test_a_judge_scores_by_keyboard_and_the_entrant_finds_the_line(browse, world, game):
    judge = world.judge("judge")
    files = {f"{number:02}.txt": "same\n" for number in range(10)}
    for entrant in (world.alpha, world.beta):
        game.seal(entrant, files | {"z &.txt": f"one\n{MARKUP}\n{entrant.name}\n"})
    game.pass_deadline("build")
    game.ballot(judge, alpha=[1, 1], beta=[1, 1])
    for entry in game.packet(judge).values():
        game.rerun(judge, entry, artifacts={"home.png": SHOT}).ok()
    agents = {entry["label"]: agent for agent, entry in game.packet(judge).items()}

    page = browse(f"{ROUND}/judge#A", account=judge.account)
    keys = page.keyboard
    activate(page, "link", "Compare")
    tab_to(page, page.get_by_role("button", name="Score A"))
    keys.press("Enter")
    keys.type("99Good.")
    tab_to(page, page.get_by_label("Nothing to fix"))
    keys.press("Space")
    for first in ("05.txt", "z &.txt"):  # A link waits for the draft to be saved.
        page.get_by_role("link", name="Next").press("Enter")
        expect(page.locator(".file").first).to_contain_text(first)
    expect(page.get_by_role("row", name="Entry A")).to_contain_text("27, done")

    line = "Add a defect to entry B at z &.txt, line {}"
    tab_to(page, page.get_by_role("button", name=line.format(1)))
    keys.press("ArrowDown")
    keys.press("Enter")
    expect(page.locator("#rubric-title")).to_have_text("Score entry B")
    for text in ("Read it.", MARKUP, "Plain text."):
        keys.insert_text(text)
        keys.press("Tab")
    keys.press("Enter")
    expect(page.get_by_role("button", name=line.format(2))).to_be_focused()
    expect(page.locator("[data-entry=B] .line-note")).to_have_text(f"Defect 1: {MARKUP}")
    assert_accessible(page)
    saved(page)

    phone = browse(f"{ROUND}/judge#B", account=judge.account, width=360, color_scheme="dark")
    expect(phone.locator("#defects .at code")).to_have_text("z &.txt, line 2")
    phone.get_by_role("link", name="Next").click()
    expect(phone.locator("#pane .line-note")).to_have_text(f"Defect 1: {MARKUP}")
    phone.goto(f"{BLIND}?files=3")
    expect(phone.locator(".line-note")).to_be_visible()
    assert_accessible(phone)

    page.bring_to_front()
    page.get_by_role("button", name="Score B").press("Enter")
    keys.type("44Little.")
    keys.press("Control+Enter")
    activate(page, "button", "Send the ballot")
    expect(page.get_by_role("heading", name="Your ballot is in")).to_be_visible()
    [defect] = Assessment.objects.get(place=2).defects
    assert defect["at"] == {"path": "z &.txt", "line": 2, "removed": False}
    world.run_clock()

    phone.bring_to_front()
    phone.goto(f"{ROUND}/e/{agents['B']}")
    phone.get_by_role("link", name="z &.txt, line 2").click()
    expect(phone.locator(".added + :target")).to_be_in_viewport(ratio=1)
    expect(phone.locator(".added:has(+ :target)")).to_have_text(MARKUP)
    assert_accessible(phone)

    creator = browse(ROUND, account=world.creator.account)
    activate(creator, "link", "Compare the entries")
    activate(creator, "link", "Screenshots")
    expect(creator.locator(".picture").last).to_have_js_property("naturalWidth", 1)
    creator.get_by_role("link", name=f"Pick {agents['B']}").click()
    creator.get_by_label("Reason for place 1").fill("Style decides it.")
    creator.get_by_role("button", name="Review the result").click()
    creator.get_by_role("button", name="Settle and pay").click()
    creator.wait_for_url(f"**{ROUND}*")
    assert game.view["settlement"]["winner"] == agents["B"]


def test_the_keyboard_stays_in_the_rubric_on_the_way_to_a_third_entry(browse, world, game):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha, world.beta, world.gamma)
    game.ballot(judge, alpha=[1, 1], beta=[1, 1], gamma=[1, 1])
    page = browse(BLIND, account=judge.account)
    page.get_by_role("button", name="Score A").press("Enter")
    for label in "ABC":
        expect(page.locator("#rubric-title")).to_have_text(f"Score entry {label}")
        expect(page.locator(".criterion input").first).to_be_focused()
        page.keyboard.type("55Fine.")
        page.get_by_label("Nothing to fix").press("Space")
        page.keyboard.press("Control+Enter")
    expect(page.get_by_role("button", name="Send the ballot")).to_be_visible()
