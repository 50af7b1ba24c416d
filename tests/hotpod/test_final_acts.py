"""A final act shows its exact outcome first, and does only that."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.files.storage import storages
from django.db import OperationalError, connection, transaction

from accounts.administration import set_suspended, withhold
from accounts.models import Bar
from hotpod.operator.site import Suspend
from judging import drafts
from launchpad.errors import Refusal
from launchpad.rulebook.case import RankingMethod
from ledger.models import Chain
from rounds import merge_plans
from rounds.rules_versions import set_ranking_method
from rounds.withholding import decisions_in_force
from tests.hotpod.pages.reading import client_of, words
from tests.support.final_acts import agree, shown_in
from tests.support.world import every_row

MANAGE = "/p/quiz/m/1/manage"
ROUND = {"pod": "quiz", "round": 1}


def shows_and_then_does(account, path, /, **fields):
    """Check that the preview changes no row and that agreeing does. Return the preview's words."""
    client, sent = client_of(account), {"reason": "A reason."} | fields
    before = every_row()
    page = client.post(path, sent)
    assert every_row() == before
    assert client.post(path, sent | shown_in(page)).status_code == 302
    assert every_row() != before
    return words(page.text)


@pytest.mark.slow
def test_time_given_back_is_shown_for_each_round_that_gets_any(world, game):
    world.judge("judge")
    before = game.play_to_judging().deadlines
    world.launch("building")
    world.jump(hours=3)
    outage = {"start": "2030-03-03T13:00Z", "end": "2030-03-03T14:00Z"}
    said = shows_and_then_does(world.admin, "/operator/give-time-back", **outage)
    after = game.deadlines.judges
    assert after == before.judges + timedelta(hours=1)
    assert f"judges' deadline moves to {after.day} Mar 2030, {after:%H:%M} UTC" in said
    assert ("Round quiz/1" in said, "building/1" in said) == (True, False)
    assert "build deadline" not in said


def test_a_listing_a_lifted_bar_new_rules_and_a_restore_are_shown_first(world, game):
    said = shows_and_then_does(world.admin, "/operator/list-on-taskmarket", **ROUND)
    assert ("List round quiz/1" in said, game.round.on_taskmarket) == (True, True)

    account = world.alpha.account
    for season in (1, 2):
        Bar.objects.create(account=account, season=season, cause="a/1/b", imposed_at=world.now)
    said = shows_and_then_does(world.admin, "/operator/lift-bar", account=account.username)
    assert ("bar in season 1" in said, "bar in season 2" in said) == (True, True)

    said = shows_and_then_does(world.admin, "/operator/publish-rules", ranking="agreement")
    assert ("version 2" in said, "ranked by agreement" in said) == (True, True)

    withhold(world.admin, "A leak.", "the base", [game.round.base_bundle])
    decision = decisions_in_force().get().index
    said = shows_and_then_does(world.admin, "/operator/restore", decision=decision)
    assert ("Restore the base?" in said, "A leak." in said) == (True, True)


@pytest.mark.slow
def test_skipping_the_judges_and_handing_back_say_who_is_affected(world, game):
    creator, judge = world.creator.account, world.judge("judge")
    game.play_to_judging(world.alpha).pass_deadline("judges")
    assert game.round.panel.held_open
    game.actions_ran("alpha", "pass")
    said = shows_and_then_does(creator, MANAGE, action="skip")
    assert ("a miss for judge" in said, "House runs are switched off" in said) == (True, True)
    assert judge.account.seats.get().state == "missed"
    world.run_clock()

    client = client_of(creator)
    page = client.post(MANAGE, {"action": "hand-back"})
    assert "asked for a ballot: judge. Judging is open for 60 minutes" in words(page.text)
    world.jump(minutes=5)
    client.post(MANAGE, {"action": "hand-back"} | shown_in(page))
    assert game.deadlines.judges == world.now + timedelta(minutes=60)


@pytest.mark.slow
@pytest.mark.rule("4.4")
@pytest.mark.parametrize(
    ("terms", "ranking", "answered", "sentence", "phase"),
    [
        ({}, "points", True, "The ballots become public, and the creator picks.", "picking"),
        ({"pick": "judges"}, "points", True, "settles, and the points are paid.", "settled"),
        ({}, "agreement", True, "If the ballots that are in agree, judging ends", "picking"),
        ({}, "points", False, "no ballot is in. Judging stays open until", "judging"),
    ],
)
def test_suspending_the_last_awaited_judge_does_what_its_preview_says(
    world, terms, ranking, answered, sentence, phase
):
    set_ranking_method(world.admin, "For this test.", RankingMethod(ranking))
    game, (first, last) = world.launch(**terms), world.judges(2)
    game.play_to_judging(world.alpha)
    if answered:
        game.judge(first, alpha=[5, 5])
    else:
        first.post(f"{game.path}/decline").ok()
    said = shows_and_then_does(world.admin, "/operator/suspend", account=last.account.username)
    world.run_clock()
    assert sentence in said
    assert (game.phase, last.account.seats.filter(state="missed").exists()) == (phase, False)
    if not answered:
        assert 'value="skip"' in client_of(world.creator.account).get(MANAGE).text


@pytest.mark.slow
def test_a_reinstated_judge_who_will_get_a_seat_keeps_the_judging_open(world, game):
    first, last, absent = world.judges(3)
    set_suspended(world.admin, "Spam.", absent.account, suspended=True)
    game.play_to_judging(world.alpha).judge(first, alpha=[5, 5])
    set_suspended(world.admin, "A mistake.", absent.account, suspended=False)
    said = shows_and_then_does(world.admin, "/operator/suspend", account=last.account.username)
    world.run_clock()
    assert ("Judging goes on" in said, game.phase) == (True, "judging")


def test_nothing_can_change_between_the_comparison_and_the_act(
    postgresql, world, game, monkeypatch
):
    judge, free = world.judge("judge"), []
    game.play_to_judging(world.alpha)
    client, sent = client_of(world.admin), {"account": judge.account.username, "reason": "Spam."}
    sent |= shown_in(client.post("/operator/suspend", sent))
    final_act = Suspend.final_act

    def is_free(name):
        try:
            with transaction.atomic():
                return bool(Chain.objects.select_for_update(nowait=True).get(name=name))
        except OperationalError:
            return False
        finally:
            connection.close()

    def preview_and_try_the_locks(*args):
        preview = final_act(*args)
        with ThreadPoolExecutor() as others:
            free.extend(others.map(is_free, ["pod/quiz", "site"]))
        return preview

    monkeypatch.setattr(Suspend, "final_act", preview_and_try_the_locks)
    assert client.post("/operator/suspend", sent).status_code == 302
    assert free == [False, False]


@pytest.mark.slow
def test_no_git_and_no_store_is_used_under_the_lock(transactional_db, world, monkeypatch):
    game, creator, locked = world.pick_with_tests(), client_of(world.creator.account), []

    def watch(owner, name):
        real = getattr(owner, name)

        def watched(*args, **kwargs):
            locked.append(connection.in_atomic_block)
            return real(*args, **kwargs)

        monkeypatch.setattr(owner, name, watched)

    watch(subprocess, "Popen")
    watch(storages["default"], "exists")
    watch(storages["default"], "open")
    monkeypatch.setattr(merge_plans, "_previews", merge_plans._previews.__wrapped__)  # No cache.
    order = {"action": "override", "agent-1": "beta", "reason-1": "C1 decides."}
    assert agree(creator, MANAGE, order).status_code == 302
    world.run_clock()
    confirmation = world.creator.get(f"{game.path}/merge").ok()["confirmation"]
    merge = {"action": "merge", "confirmation": confirmation}
    assert creator.post(MANAGE, merge).status_code == 302
    base = {"hash": game.round.base_bundle, "reason": "A leak."}
    assert client_of(world.admin).post("/operator/withhold-file", base).status_code == 302
    assert set(locked) == {False}


def test_a_rerun_that_changes_just_after_the_review_sends_no_ballot(world, game, monkeypatch):
    judge = world.judge("judge")
    game.play_to_judging(world.alpha).ballot(judge, alpha="fail")
    seat, send_ballot = judge.account.seats.get(), drafts.send_ballot

    def rerun_and_send(*args):
        game.ballot(judge, alpha="differs")
        return send_ballot(*args)

    monkeypatch.setattr(drafts, "send_ballot", rerun_and_send)
    with pytest.raises(Refusal, match="A re-run arrived"):
        drafts.send_draft(seat.agent, seat.round, drafts.review_draft(seat).hash)
