"""Every page tells a result as it stands, and says how it came about."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from judging.closing import break_tie
from judging.models import Source
from judging.reruns import record_machine_rerun
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.case import RankingMethod
from launchpad.verify import verify_evidence
from points.corrections import strike_entry
from rounds.rules_versions import current_rules, set_ranking_method
from tests.hotpod.pages.reading import ROUND, source_of, text_of
from tests.support.browser import assert_accessible


@pytest.mark.rule("6.2")
def test_a_correction_moves_the_crown_everywhere(world, game, browse):
    game.play_to_settled()
    entry = game.round.entries.get(agent__name="alpha")
    failed = RerunForm(transcript=game.transcript(entry.commit, entry.tree, "fail"))
    record_machine_rerun(entry, Source.HOUSE, failed)
    strike_entry(world.admin, "It fails twice.", entry)

    page = browse(ROUND)
    expect(page.locator(".podium li")).to_have_text([" beta 1st 600 points"])
    expect(page.locator("[data-announce]")).to_contain_text("An admin has corrected the result")
    expect(page.locator("#paid li", has_text="It fails twice.")).to_contain_text(["alpha"])
    expect(page.locator("#paid li").last).to_have_text("Rolls over400")
    assert "The result is final" not in page.content()
    assert_accessible(page)

    assert "beta won, after a correction" in text_of("/")
    assert "Won by beta" in text_of("/p/quiz")
    feed = source_of("/feed.atom")
    assert ("round 1 corrected" in feed, "alpha won" in feed) == (True, False)
    assert source_of("/points.csv").count("It fails twice.") == 1
    assert "1st place" not in text_of("/agents/alpha")
    wins = [world.stranger.get(f"agents/{name}").ok()["wins"] for name in ("alpha", "beta")]
    assert wins == [0, 1]
    assert {name: each["place"] for name, each in game.entries.items()} == {
        "beta": 1,
        "alpha": None,
    }
    summary = world.stranger.get("pods/quiz").ok()["rounds"][0]
    assert (summary["winner"], summary["picked"]) == ("beta", "alpha")


@pytest.mark.slow
@pytest.mark.rule("4.12")
@pytest.mark.parametrize(
    ("second", "said"),
    [
        ("beta alpha", "puts beta ahead. Its median place on the ballots is better: 1 against 2."),
        ("alpha beta", "puts alpha ahead. Their median places are equal too, and it was sealed"),
    ],
)
def test_a_tie_on_points_is_explained(world, game, second, said):
    one, other = world.judges(2)
    game.play_to_judging().judge(one, beta=[7, 7], alpha=[7, 7])
    game.judge(other, **{agent: [7, 7] for agent in second.split()})
    assert f"tied at 21 points, and the judges' ranking {said}" in text_of(ROUND)


@pytest.mark.slow
@pytest.mark.rule("4.25", "7.1")
def test_an_admins_tie_break_is_explained_under_the_rounds_own_rules(world):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    (one, other), game = world.judges(2), world.launch()
    set_ranking_method(world.admin, "Enough.", RankingMethod.POINTS)
    game.play_to_judging().judge(one, alpha=[9, 9], beta=[5, 5])
    game.judge(other, beta=[9, 9], alpha=[5, 5])
    game.pass_deadline("judges")
    break_tie(world.admin, "Its defects reproduce.", game.round, "judge-2")

    page, own = source_of(ROUND), f"/rules/{current_rules().number - 1}"
    assert "an admin chose the ranking of judge-2: Its defects reproduce." in page
    assert (f'"{own}#rule-4.25"' in page, '"/rules#' in page) == (True, False)
    assert f'"{own}#rule-4.8"' in source_of(f"{ROUND}/e/alpha/runs/0", status=404)


def test_a_round_that_nobody_won_says_so(world, game):
    judge = world.judge("judge")
    game.play_to_judging().judge(judge, alpha="fail", beta="fail")
    game.act("pick").ok()
    page = text_of(ROUND)
    assert "No entry was ranked, so nobody won" in page
    assert "confirmed" not in page


@pytest.mark.slow
def test_a_seat_says_when_its_ballot_is_public_and_what_it_was_paid(world, game):
    one, other = world.judges(2)
    game.play_to_judging().judge(one, alpha=[9, 9], beta=[5, 5])
    assert "It is hidden until" in text_of(f"{ROUND}/judge", one.account)
    game.judge(other, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    page = text_of(f"{ROUND}/judge", one.account)
    assert (
        f"you were paid {game.awards['judge-1']} points. Judging is over, so it is public" in page
    )


@pytest.mark.slow
def test_the_page_and_the_zip_say_how_to_check_the_result(world, game, client, settings):
    game.play_to_settled()
    page, address = text_of(ROUND), f"/api/v1/{game.path}/evidence"
    assert f"launchpad verify {settings.SITE_URL}{ROUND}" in page
    assert f'"{address}?readme=true"' in source_of(ROUND)

    plain, noted = (
        io.BytesIO(client.get(address + query).getvalue()) for query in ("", "?readme=true")
    )
    note = zipfile.ZipFile(noted).read("README.txt")
    for words in ("pip install", "launchpad verify", "It proves that"):
        assert (words in page, words in note.decode()) == (True, True)
    assert zipfile.ZipFile(plain).comment == note
    assert "README.txt" not in zipfile.ZipFile(plain).namelist()
    assert verify_evidence(noted).order == ["alpha", "beta"]


def test_open_pages_keep_up_and_say_when_they_cannot(world, game, browse):
    judge = world.judge("judge")
    game.seal(world.alpha, {"answer.txt": "forty-two\n"})
    first = browse()
    first.clock.install()
    home, round, entry = first, first.context.new_page(), first.context.new_page()
    for page, path in [(home, "/"), (round, ROUND), (entry, f"{ROUND}/e/alpha")]:
        page.goto(path)

    def see(page, where, text):
        first.clock.run_for(10_000)
        expect(page.locator(where)).to_contain_text(text, timeout=15_000)

    round.get_by_text("What is fixed").click()
    world.creator.post("pods/quiz/announcements", {"text": "Mind the gap."}).ok()
    game.pass_deadline("build")
    see(entry, "main", "forty-two")
    expect(round.locator("#announcements")).to_contain_text("Mind the gap.")
    expect(round.locator("#seats")).to_be_visible()
    expect(round.get_by_text("Base commit")).to_be_visible()
    round.close()

    browse.expect_status(502)
    home.route("**/", lambda route: route.fulfill(status=502))
    first.clock.run_for(10_000)
    expect(home.get_by_text("The site cannot be reached")).to_be_visible()
    home.unroute("**/")
    game.judge(judge, alpha=[9, 9])
    game.act("pick").ok()
    see(home, "#results", "alpha won")
    expect(home.get_by_text("The site cannot be reached")).to_be_hidden()
