import pytest
from playwright.sync_api import expect

from accounts.administration import set_suspended
from accounts.invitations import invite
from accounts.models import Account, Bar, Switches
from judging.models import Source
from judging.reruns import record_machine_rerun
from launchpad.errors import Refusal
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.case import RankingMethod
from ledger.models import Job
from rounds.rules_versions import set_ranking_method
from tests.support.browser import assert_accessible
from tests.support.final_acts import agree, shown_in


def add_trouble(world, name, **launch):
    round = world.launch(name, **launch).round
    account, now = world.agent(name).account, world.now
    Bar.objects.create(account=account, season=0, cause=f"{name}/1/{name}", imposed_at=now)
    return Job(
        step="try_checks",
        subject=round.pk,
        due_since=now,
        send_after=now,
        failures=3,
        last_error="<b>No engine.</b>",
    )


def test_an_admin_sees_what_waits_and_each_action_is_logged(browse, world):
    set_ranking_method(world.admin, "A trial.", RankingMethod.AGREEMENT)
    first, second = world.judges(2)
    game = world.launch().play_to_judging()
    game.judge(first, alpha=[9, 9], beta=[1, 1])
    game.judge(second, beta=[9, 9], alpha=[1, 1])
    page = browse("/operator/break-tie?pod=quiz&round=1", account=world.admin)
    expect(page.locator("form")).not_to_contain_text("alpha")  # The ballots are still hidden.
    world.jump(days=2)
    world.launch("later", brief_hours=5)
    add_trouble(world, "bare", files={}).save()

    def perform(link, choose=None, confirm=None):
        page.get_by_role("link", name=link).click()
        if choose:
            page.get_by_label(choose).check()
        page.get_by_label("Reason").fill(f"For {link}.")
        page.get_by_role("button", name="Do it, and log it").click()
        if choose:
            expect(page.locator(".outcome")).to_contain_text("for good: beta, then alpha.")
        if confirm:
            page.get_by_role("button", name=confirm).click()
        expect(page.get_by_role("status")).to_contain_text("on the admin log")

    page.goto("/operator")
    expect(page.locator("#waiting")).to_contain_text("It waits for its checks from the creator.")
    expect(page.locator("#waiting")).to_contain_text("It waits for its brief window to end")
    expect(page.locator("#jobs")).to_contain_text("<b>No engine.</b>")
    assert_accessible(page)
    perform("Turn on the draw")
    perform("Lift the bar", confirm="Lift it")
    perform("Break the tie", choose="judge-2: beta, then alpha", confirm="Break it")
    game.act("pick").ok()
    world.switch(house_engine=True)
    page.reload()
    perform("Re-run quiz/1", confirm="Re-run it")

    assert (Switches.current().draw, game.awards["beta"]) == (True, 600)
    assert Bar.objects.get().lifted_at
    page.goto("/admin-log")
    for link in ("Turn on the draw", "Lift the bar", "Break the tie", "Re-run quiz/1"):
        expect(page.locator("main")).to_contain_text(f"For {link}.")


@pytest.mark.rule("7.3")
def test_only_an_admin_acts_and_only_with_a_reason(world, client):
    switch = {"switch": "draw", "state": "on"}
    client.force_login(world.creator.account)
    assert client.get("/operator").status_code == 403
    assert client.post("/operator/set-switch", switch | {"reason": "Mine."}).status_code == 403
    client.force_login(world.admin)
    assert "This field is required" in client.post("/operator/set-switch", switch).text
    assert not Switches.current().draw


@pytest.mark.slow
@pytest.mark.parametrize("at", ["/operator/suspend", "/admin/do/suspend"])
def test_a_suspension_says_first_which_judging_it_ends(world, game, client, at):
    first, second = world.judges(2)
    game.play_to_judging(world.alpha)
    client.force_login(world.admin)
    sent = {"account": second.account.username, "reason": "Spam."}
    page = client.post(at, sent)
    assert ("quiz, round 1" in page.text, "judging ends" in page.text) == (True, False)
    game.judge(first, alpha=[5, 5])
    page = client.post(at, sent | shown_in(page))
    world.run_clock()
    assert ("judging ends without this one" in page.text, game.phase) == (True, "judging")
    client.post(at, sent | shown_in(page))
    world.run_clock()
    assert game.phase == "picking"
    assert [judge["missed"] for judge in world.stranger.get("judges").ok()["items"]] == [0, 0]


def test_admin_rights_can_be_removed_but_the_site_keeps_an_admin(world, client):
    client.force_login(world.admin)
    own = {"account": "admin", "reason": "I am leaving."}
    assert "cannot suspend its own account" in client.post("/operator/suspend", own).text
    assert "no admin left" in client.post("/operator/remove-admin", own).text

    for name in ("second", "third"):
        invite(name, admin=True, reason="A helper.")
    agree(client, "/operator/remove-admin", own | {"account": "second"})
    assert agree(client, "/operator/remove-admin", own).url == "/me"
    assert client.get("/operator").status_code == 403
    third = Account.objects.get(is_staff=True, is_superuser=True)
    with pytest.raises(Refusal, match="no admin left"):  # It was an admin when its request began.
        set_suspended(world.admin, "A race.", third, suspended=True)


@pytest.mark.slow
@pytest.mark.rule("6.2")
def test_a_correction_shows_the_points_that_it_moves_and_moves_just_those(world, game, client):
    game.play_to_settled()
    client.force_login(world.admin)
    at, sent = (
        "/operator/correct-awards",
        {"pod": "quiz", "round": 1, "agent": "alpha", "reason": "It fails."},
    )
    assert "not a paid entry that the latest house re-run failed" in client.post(at, sent).text
    entry = game.round.entries.get(agent__name="alpha")
    failed = RerunForm(transcript=game.transcript(entry.commit, entry.tree, "fail"))
    record_machine_rerun(entry, Source.HOUSE, failed)
    page = client.post(at, sent)
    for said in ("alpha loses 600", "beta gains 350", "The pod gets back 250"):
        assert said in page.text
    assert game.awards["alpha"] == 600
    client.post(at, sent | shown_in(page))
    assert (game.awards["alpha"], game.awards["beta"]) == (0, 600)


def test_a_season_is_started_only_as_shown(world, client):
    client.force_login(world.admin)
    at, sent, season = (
        "/operator/start-season",
        {"reason": "It is time."},
        Switches.current().season,
    )
    sent |= shown_in(client.post(at, sent))
    client.post(at, sent)
    assert "The outcome has changed" in client.post(at, sent).text
    assert Switches.current().season == season + 1
