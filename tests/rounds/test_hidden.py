"""Sealing and revealing hidden checks."""

from datetime import timedelta

import pytest

from hotpod.mail.models import Subscription
from launchpad.canonical import sha256
from launchpad.sealing import timelock
from rounds.models import RulesVersion
from tests.hotpod.pages.reading import ROUND, text_of
from tests.support.hidden import opening_for, reveal_hidden, seal_hidden, send_seal
from tests.support.world import every_row

rule = pytest.mark.rule


def stored(world):
    return {path.name for path in (world.folder / "files").rglob("*") if path.is_file()}


@rule("8.1", "8.2", "8.3")
def test_the_site_holds_only_the_locked_deposit_until_it_opens_it_at_the_deadline(world, game):
    game.seal(world.alpha)
    before, opening = stored(world), opening_for(game)
    deposit = game.lock(opening)
    receipt = send_seal(game, opening, deposit).ok()
    assert receipt["record"]["data"]["commitment"] == sha256(opening)
    assert "has sealed hidden checks" in text_of(ROUND)

    world.jump(game.deadlines.build, seconds=-1)
    reveal_hidden(game, opening).refused("reveal_early")
    world.creator.get(f"{game.path}/hidden").refused("no_hidden_checks", "8.3")
    assert stored(world) - before == {sha256(deposit)}
    assert "zq-" not in str(every_row())

    game.pass_deadline("build")
    assert (game.phase, game.view["hidden"]["revealed_by"]) == ("judging", "platform")
    assert world.stranger.get(f"{game.path}/hidden").content == opening
    assert send_seal(game, opening, deposit).ok() == receipt


@rule("8.1")
def test_only_the_creator_seals_and_replaces_them_and_only_while_the_round_is_open(world, game):
    first, second = opening_for(game), opening_for(game)
    send_seal(game, first, caller=world.alpha).refused("not_the_creator")
    send_seal(game.next, first, b"").refused("wrong_phase")
    early = timelock.encrypt(first, game.round.drand, game.round.drand_round - 1)
    send_seal(game, first, early).refused("wrong_timelock")
    assert game.view["hidden"] is None

    send_seal(game, first).ok()
    send_seal(game, second).refused("already_sealed", "8.1")
    assert send_seal(game, second, replace=True).ok()["record"]["data"]["replaces"] == sha256(first)
    world.jump(game.deadlines.build, clock=False)
    send_seal(game, first, replace=True).refused("seal_late")
    assert game.view["hidden"]["commitment"] == sha256(second)


@rule("8.2")
@pytest.mark.parametrize("deposit", [None, b""])
def test_only_a_deposit_fixes_the_build_deadline(game, deposit):
    seal_hidden(game, deposit)
    later = (game.deadlines.build + timedelta(hours=1)).isoformat()
    moved = game.act("schedule", build_deadline=later, reason="More time.")
    assert moved.json.get("code") == (None if deposit == b"" else "build_deadline_fixed")


@rule("7.1")
def test_a_round_briefed_under_earlier_rules_takes_none(game):
    rules = RulesVersion.objects.get()
    RulesVersion.objects.update(text=rules.text.partition("## 8.")[0])
    send_seal(game, opening_for(game)).refused("not_in_these_rules", "7.1")


@pytest.mark.slow
@rule("8.3")
def test_in_agent_reveal_the_round_waits_for_the_creator_who_is_told(world, settings, mailoutbox):
    settings.MAIL_IS_CONFIGURED = True
    Subscription(account=world.creator.account, address="c@example.com", is_confirmed=True).save()
    world.switch(agent_reveal=True)
    game = world.launch()
    send_seal(game, opening_for(game)).refused("deposit_not_taken")
    opening = seal_hidden(game, b"")
    game.seal(world.alpha, deposit=b"")
    game.pass_deadline("build")
    game.reveal(world.alpha).ok()
    world.run_clock()

    assert "It waits for the hidden checks" in game.view["next"]
    [task] = world.creator.get("me/tasks").ok()["tasks"]
    [mail] = mailoutbox
    assert task["command"] == "launchpad hidden reveal quiz 1"
    assert task["command"] in mail.body
    world.alpha.put(f"{game.path}/hidden/reveal", opening).refused("not_the_creator")
    reveal_hidden(game, opening + b" ").refused("commitment_mismatch", "8.3")
    receipt = reveal_hidden(game, opening).ok()
    assert (game.phase, reveal_hidden(game, opening).ok()) == ("judging", receipt)


@rule("8.3")
def test_a_bad_deposit_leaves_the_reveal_to_the_creator(world, game):
    opening = seal_hidden(game, game.lock(b"Something else."))
    game.play_to_judging()
    assert (game.phase, game.view["hidden"]["needs_creator"]) == ("revealing", True)
    assert "The deposit is bad" in game.view["hidden"]["summary"]
    reveal_hidden(game, opening).ok()
    assert (game.phase, game.view["hidden"]["revealed_by"]) == ("judging", "agent")


def test_with_drand_down_the_creator_is_told_and_the_site_tries_until_the_close(
    world, game, settings
):
    seal_hidden(game)
    game.seal(world.alpha, deposit=b"")
    relays, settings.DRAND_RELAYS = settings.DRAND_RELAYS, []
    world.jump(game.deadlines.build, minutes=1)
    game.reveal(world.alpha).ok()
    assert "drand cannot be reached" in game.view["hidden"]["summary"]
    settings.DRAND_RELAYS = relays
    game.pass_deadline("reveal")
    assert (game.phase, game.view["hidden"]["state"]) == ("judging", "revealed")


def one_file(path):
    return {"checks": {"files": {path: {"content": ""}}}}


@rule("8.4")
@pytest.mark.parametrize("changes", [{"round": 2}, one_file("../out"), one_file(".GIT/config")])
def test_a_round_goes_on_without_those_that_cannot_be_opened_and_says_so(world, game, changes):
    judge, opening = world.judge("judge"), opening_for(game, **changes)
    send_seal(game, opening).ok()
    game.play_to_judging()
    assert reveal_hidden(game, opening).status == 422
    game.pass_deadline("reveal")
    reveal_hidden(game, opening).refused("reveal_late")

    game.judge(judge, alpha=[9, 9], beta=[5, 5])
    game.act("pick").ok()
    assert (game.view["hidden"]["state"], game.awards["alpha"]) == ("unopened", 600)
    assert "were not revealed, so the round has none to run" in text_of(ROUND)


def test_a_round_with_no_entry_does_not_wait_for_them(game):
    seal_hidden(game, b"")
    game.pass_deadline("build")
    assert game.phase == "settled"
