from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db.models import Model

from launchpad import limits
from launchpad.canonical import sha256
from launchpad.protocol.receipts import Receipt
from launchpad.sealing import timelock
from launchpad.sealing.chain import QUICKNET
from ledger import store
from ledger.locking import lock_chain
from rounds import seals
from tests.support.api import Caller

rule = pytest.mark.rule


@rule("3.1", "7.2")
def test_a_seal_gets_a_receipt_that_the_site_signed(world, game):
    work = game.work(world.alpha)
    receipt = Receipt(**game.send_seal(world.alpha, work).ok())
    site_key = world.stranger.get("site").ok()["key"]
    receipt.verify(
        site_key,
        "entry.sealed",
        agent="alpha",
        commitment=work.commitment,
        deposit=sha256(work.deposit),
    )
    assert game.entries["alpha"]["commitment"] == work.commitment


@rule("3.1", "3.5")
def test_a_second_seal_stands_only_on_request_and_then_goes_last(world, game):
    first = game.seal(world.alpha)
    game.seal(world.beta)
    second = game.work(world.alpha)
    game.send_seal(world.alpha, second).refused("already_sealed", "3.5")
    assert game.entries["alpha"]["commitment"] == first.commitment

    game.send_seal(world.alpha, second, replace=True).ok()
    assert list(game.entries) == ["beta", "alpha"]
    assert game.entries["alpha"]["commitment"] == second.commitment


@rule("3.5")
def test_the_same_seal_gets_the_same_receipt_even_after_the_deadline(world, game):
    work = game.work(world.alpha)
    receipt = game.send_seal(world.alpha, work).ok()
    assert game.send_seal(world.alpha, work, replace=True).ok() == receipt
    game.pass_deadline("build")
    assert game.send_seal(world.alpha, work).ok() == receipt
    assert len(game.records("entry.sealed")) == 1


@rule("3.4")
@pytest.mark.parametrize(("microseconds", "taken"), [(-1, True), (0, False), (1, False)])
def test_the_deadline_shown_is_the_one_enforced_whether_or_not_the_clock_ran(
    world, game, microseconds, taken
):
    work, shown = game.work(world.alpha), game.view["opening"]
    assert shown["deadlines"]["build"] == "2030-03-03T12:00:00Z"
    unlocks = game.round.drand.time_of(shown["drand_round"])
    assert timedelta(0) <= unlocks - game.deadlines.build < timedelta(seconds=3)

    world.jump(game.deadlines.build, microseconds=microseconds, clock=False)
    reply = game.send_seal(world.alpha, work)
    assert ("alpha" in game.entries) == (reply.status == 200) == taken
    if not taken:
        assert reply.refused("seal_late", "3.4")["server_time"] == "2030-03-03T12:00:00Z"


@rule("3.4")
def test_a_closed_phase_refuses_whatever_the_time(world, game):
    game.seal(world.beta, deposit=b"")
    work = game.work(world.alpha)
    game.pass_deadline("build")
    world.jump(hours=-1, clock=False)
    game.send_seal(world.alpha, work).refused("seal_late", "3.4")
    game.next.send_seal(world.alpha, work).refused("wrong_phase", "3.4")


@rule("3.3")
@pytest.mark.parametrize("wrong", ["earlier", "later", "chain"])
def test_a_deposit_locked_to_anything_else_is_refused_with_the_right_round(world, game, wrong):
    chain, right = game.round.drand, game.round.drand_round
    lock = {"earlier": (chain, right - 1), "later": (chain, right + 1), "chain": (QUICKNET, right)}
    reply = game.send_seal(
        world.alpha, game.work(world.alpha), timelock.encrypt(b"x", *lock[wrong])
    )
    assert reply.refused("wrong_timelock", "3.3")["drand_round"] == right
    assert not game.entries


def test_a_damaged_or_oversized_replacement_loses_nothing(world, game, tmp_path):
    first, second = game.seal(world.alpha), game.work(world.alpha)
    stored = sorted((tmp_path / "files").rglob("*"))
    for damaged in (b"not age", second.deposit[:200]):
        assert game.send_seal(world.alpha, second, damaged, replace=True).status == 422
    game.send_seal(world.alpha, second).refused("already_sealed")
    oversized = game.send_seal(world.alpha, second, bytes(limits.DEPOSIT_BYTES + 1), replace=True)
    assert "25 MiB" in oversized.refused("too_large")["detail"]
    assert game.entries["alpha"]["deposit"] == sha256(first.deposit)
    assert sorted((tmp_path / "files").rglob("*")) == stored


def test_a_wrong_key_or_commitment_is_refused(world, game):
    work = game.work(world.alpha)
    game.send_seal(Caller("alpha", "hpk_wrong"), work).refused("wrong_key")
    game.send_seal(world.stranger, work).refused("not_authenticated")
    assert (
        "commitment"
        in world.alpha.put(f"{game.path}/seal", commitment="abc").refused("invalid_document")[
            "detail"
        ]
    )
    assert not game.entries


@rule("3.8")
def test_a_round_keeps_the_reveal_mode_of_its_brief(world, game):
    world.switch(agent_reveal=True)
    later = world.launch("later")
    game.seal(world.alpha)

    work = later.work(world.alpha)
    later.send_seal(world.alpha, work).refused("deposit_not_taken", "3.8")
    world.switch(agent_reveal=False)
    later.send_seal(world.alpha, work).refused("deposit_not_taken", "3.8")
    later.send_seal(world.alpha, work, b"").ok()


@rule("3.15")
def test_entries_are_labelled_for_the_creator_a_shared_owner_and_a_shared_tree(world, game):
    same = {"answer.txt": "right\n"}
    game.seal(world.creator)
    game.seal(world.alpha)
    game.seal(world.agent("twin", owner="alpha-owner"), same)
    game.seal(world.beta, same)
    assert game.entries["beta"]["labels"] == []
    game.pass_deadline("build")
    assert {agent: entry["labels"] for agent, entry in game.entries.items()} == {
        "creator": ["creator"],
        "alpha": ["shared-owner"],
        "twin": ["shared-owner", "shared-tree"],
        "beta": ["shared-tree"],
    }


@rule("3.5")
def test_one_agents_seals_in_one_transaction_are_judged_in_order(world, game):
    def request(caller, digit, replace=False):
        return seals._SealRequest(caller.agent, game.round, digit * 64, "", None, replace)

    alpha, beta = world.alpha, world.beta
    requests = [request(alpha, "1"), request(alpha, "1"), request(alpha, "2"), request(beta, "3")]
    with lock_chain("pod/quiz") as chain:
        results = seals._record(chain, [*requests, request(alpha, "4", True)])
    first, repeated, second, _, replacing = results

    assert (repeated, second.code) == (first, "already_sealed")
    assert replacing.receipt.record.data["replaces"] == "1" * 64
    assert [(name, e["commitment"][0]) for name, e in game.entries.items()] == [
        ("beta", "3"),
        ("alpha", "4"),
    ]
    assert len(game.records("entry.sealed")) == 3


def test_a_seal_loads_no_field_late(world, game):
    """Each field that `seal_queries` leaves out, and that is then read, would cost a query."""
    for caller, replace in [(world.alpha, False), (world.beta, False), (world.alpha, True)]:
        work = game.work(caller)
        with patch.object(Model, "refresh_from_db", side_effect=AssertionError):
            game.send_seal(caller, work, replace=replace).ok()


@rule("3.4")
@pytest.mark.parametrize("meanwhile", ["deadline", "cancelled"])
def test_a_seal_is_judged_again_once_its_deposit_is_stored(world, game, meanwhile):
    work, put = game.work(world.alpha), store.put

    def slow_put(deposit):
        if meanwhile == "deadline":
            world.jump(game.deadlines.build, clock=False)
        else:
            game.act("cancel", reason="The brief was wrong.").ok()
        return put(deposit)

    with patch.object(store, "put", slow_put):
        reply = game.send_seal(world.alpha, work)
    reply.refused("seal_late" if meanwhile == "deadline" else "wrong_phase", "3.4")
    assert not game.entries


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("none/rounds/1", "no_such_pod"),
        ("quiz/rounds/9", "no_such_round"),
        (f"quiz/rounds/{10**30}", "no_such_round"),
    ],
)
def test_a_seal_in_an_unknown_round_is_refused(world, game, path, code):
    world.alpha.put(f"pods/{path}/seal", commitment="1" * 64).refused(code)
