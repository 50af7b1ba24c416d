import io
from datetime import timedelta

import pytest
from playwright.sync_api import expect

from launchpad.errors import Problem
from launchpad.verify import verify_evidence
from rounds.models import Round
from rounds.schedule import give_time_back
from rounds.unseen_outages import give_outage_back
from tests.hotpod.pages.reading import text_of

pytestmark = pytest.mark.rule("2.10", "7.3")
HOUR = timedelta(hours=1)


def test_an_admin_gives_time_back_in_its_own_zone_with_a_public_reason(world, game, browse):
    world.judge("judge")
    before = game.play_to_judging().deadlines
    world.jump(hours=3)  # The build deadline was at 12:00 UTC on 3 March.
    page = browse("/operator", account=world.admin, timezone_id="Asia/Tokyo")
    page.get_by_role("link", name="Give time back").click()
    page.get_by_label("The outage started").fill("2030-03-03T22:00")
    page.get_by_label("It ended").fill("2030-03-03T23:00")
    page.get_by_label("Reason").fill("The proxy was down.")
    page.locator("main form").get_by_role("button").click()
    expect(page.get_by_role("heading", name="Round quiz/1")).to_be_visible()
    page.get_by_role("button", name="Give it back").click()
    expect(page.get_by_role("main")).to_contain_text("It is done")

    assert (game.deadlines.build, game.deadlines.judges) == (before.build, before.judges + HOUR)
    page.goto("/p/quiz/m/1")
    expect(page.locator("#moves")).to_contain_text("23:00 GMT+9: The proxy was down.")


@pytest.mark.slow
def test_no_time_is_given_back_twice_and_the_round_verifies(world, game):
    judge = world.judge("judge")
    before, start = game.play_to_judging().deadlines, world.now
    world.jump(hours=4)
    give_time_back(start + HOUR, start + 2 * HOUR, Round.objects.all(), "The site")
    give_outage_back(world.admin, "DNS failed.", start, start + 3 * HOUR)
    assert game.deadlines.pick == before.pick + 3 * HOUR

    for hours, said in [(3, "given back already"), (5, "not in the future"), (-1, "ends after")]:
        with pytest.raises(Problem, match=said):
            give_outage_back(world.admin, "Again.", start, start + hours * HOUR)
    assert world.stranger.get("admin-log").ok()["count"] == 1
    logged = text_of("/admin-log")
    assert f"start: 3 Mar 2030, {start:%H:%M}" in logged
    assert "null" not in logged

    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    evidence = io.BytesIO(world.stranger.get(f"{game.path}/evidence").content)
    assert "3 published changes" in " ".join(verify_evidence(evidence).proved)
