"""Requests that meet a closing phase, on PostgreSQL with real threads."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count

import pytest
from django.db import connection

from judging.closing import close_judging
from judging.models import Ballot
from launchpad.protocol.receipts import Receipt
from ledger.models import Record
from points.models import Award
from points.picks import settle_unpicked
from rounds.reveals import close_build

rule = pytest.mark.rule
THREADS = 16
pytestmark = pytest.mark.usefixtures("postgresql")


def at_once(*calls):
    line = threading.Barrier(min(THREADS, len(calls)))

    def run(number, call):
        if number < line.parties:
            line.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(line.parties) as pool:
        return list(pool.map(run, count(), calls))


@pytest.mark.slow
@rule("3.4")
def test_two_hundred_seals_at_the_close_each_have_a_receipt_and_a_row_or_neither(world, game):
    agents = [world.agent(f"agent-{n}", owner=f"owner-{n // 20}") for n in range(200)]
    deposit, deadline = game.lock(b"deposit"), game.deadlines.build
    world.jump(deadline, seconds=-1, clock=False)

    def close():
        world.jump(deadline, clock=False)
        close_build(game.round)

    seals = [
        partial(agent.put, f"{game.path}/seal", deposit, commitment=f"{n:064x}")
        for n, agent in enumerate(agents)
    ]
    replies = [reply for reply in at_once(*seals[:100], close, *seals[100:]) if reply]

    receipts = [Receipt(**reply.json).record for reply in replies if reply.status == 200]
    assert 0 < len(receipts) < 200
    assert {receipt.data["agent"] for receipt in receipts} == set(
        game.round.entries.values_list("agent__name", flat=True)
    )
    assert game.records("build.closed") == [{"round": 1, "seals": len(receipts)}]
    assert {receipt.at for receipt in receipts} == {"2030-03-03T11:59:59Z"}
    refusals = [reply.refused("seal_late", "3.4") for reply in replies if reply.status != 200]
    assert {refusal["server_time"] for refusal in refusals} == {"2030-03-03T12:00:00Z"}
    chain = list(Record.objects.filter(chain="pod/quiz"))
    assert [record.receipt.record.previous for record in chain[1:]] == [
        record.hash for record in chain[:-1]
    ]


@rule("3.5")
def test_one_seal_sent_many_times_at_once_is_recorded_once(world, game):
    replies = at_once(*[partial(game.send_seal, world.alpha, game.work(world.alpha))] * 8)
    assert len({reply.ok()["hash"] for reply in replies}) == len(game.records("entry.sealed")) == 1


@pytest.mark.slow
@rule("4.4")
def test_a_ballot_that_races_the_close_is_counted_or_refused(world, game):
    early, *judges = world.judges(9)
    game.play_to_judging().judge(early, alpha=[5, 5], beta=[4, 4])
    sends = [
        partial(j.put, f"{game.path}/ballot", game.ballot(j, alpha=[9, 9], beta=[1, 1]))
        for j in judges
    ]
    deadline, first_is_in = game.deadlines.judges, threading.Event()

    def send(call):
        try:
            return call()
        finally:
            first_is_in.set()

    def close():
        first_is_in.wait()
        world.jump(deadline, clock=False)
        close_judging(game.round)

    *replies, _ = at_once(*(partial(send, call) for call in sends), close)
    accepted = {
        judge.name for judge, reply in zip(judges, replies, strict=True) if reply.status == 200
    }
    counted = {ballot["judge"] for ballot in game.round.panel.case["ballots"]}
    assert counted == accepted | {early.name}
    assert Ballot.objects.count() == len(counted)
    assert all(reply.status == 200 or reply.json["code"] == "judging_over" for reply in replies)


@pytest.mark.slow
@rule("4.17")
def test_picks_that_race_the_clock_pay_once(world, game):
    deadline = game.play_to_pick().deadlines.pick

    def run_out():
        world.jump(deadline, clock=False)
        settle_unpicked(game.round)

    at_once(*[partial(world.creator.post, f"{game.path}/pick"), run_out] * 4)
    assert sorted(Award.objects.values_list("points", flat=True)) == [100, 250, 600]
    assert len(game.records("round.settled")) == 1
