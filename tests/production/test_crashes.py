"""Two rounds on PostgreSQL, Redis, two clocks and two workers, while each of them fails."""

import os
import secrets
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import pytest

from rounds.schedule import OUTAGE
from tests.support.deployment import deployment, eventually
from tests.support.remote import RemoteWorld

ENTRANTS = ["alpha", "beta", "gamma", "delta"]
JUDGES = ["judge-1", "judge-2"]
MARKS = {"alpha": [9, 9], "beta": [7, 7], "gamma": [5, 5], "delta": [3, 3]}


class Faults:
    def __init__(self, site):
        self.site = site
        (site.folder / "files").mkdir()
        site.data.mkdir()
        self.mend_storage()
        self.commands = {
            "web": ["serve", f"--port={site.port}", "--no-clock", "--processes=1"],
            "clock-1": ["clock"],
            "clock-2": ["clock"],
            "worker-1": ["worker", "--queue=rounds"],
            "worker-2": ["worker", "--queue=rounds"],
            "gate": ["worker", "--queue=gate"],
        }

    def start(self, *names):
        for name in names:
            alive = str(self.site.folder / f"{name}.alive")
            self.site.start(name, *self.commands[name], HOTPOD_ALIVE_FILE=alive)

    def restart(self, *names):
        self.site.kill(*names)
        self.start(*names)

    def break_storage(self):
        self._link_storage(os.devnull)

    def mend_storage(self):
        self._link_storage(self.site.folder / "files")

    def _link_storage(self, target):
        (self.site.data / "link").symlink_to(target)
        (self.site.data / "link").replace(self.site.data / "files")

    def failed(self, step, cause):
        rows = "SELECT 1 FROM ledger_job WHERE step = %s AND last_error LIKE %s"
        eventually(lambda: self.site.sql(rows, step, f"%{cause}%"), f"{step} to fail for {cause}")

    def skip_the_wait(self):
        """Leases run out, and lost messages are sent again, 20 seconds sooner than they would."""
        self.site.sql("UPDATE ledger_job SET lease_until = now(), send_after = now()")

    @contextmanager
    def stalled(self, table):
        """Gives a function that waits until a transaction has got as far as writing to `table`."""
        waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND relation = %s::regclass"
        database = self.site.database()
        database.execute(f"LOCK TABLE {table} IN SHARE MODE")
        try:
            yield lambda: eventually(lambda: self.site.sql(waiting, table), f"a write to {table}")
        finally:
            database.close()


def rush_of_seals(game, interruptions):
    """Every entrant keeps sealing anew through each interruption. Returns the receipts by agent."""
    receipts, over = {name: [] for name in ENTRANTS}, threading.Event()

    def keep_sealing(name):
        while not over.wait(0.05):
            seal = {"commitment": secrets.token_hex(32), "replace": True}
            receipts[name].append(game.world.cast[name].put(f"{game.path}/seal", **seal).ok())

    def each_has_sealed_again():
        before = {name: len(own) for name, own in receipts.items()}
        eventually(lambda: all(len(receipts[n]) > before[n] + 1 for n in before), "more seals")

    with ThreadPoolExecutor(len(ENTRANTS)) as pool:
        sealing = [pool.submit(keep_sealing, name) for name in ENTRANTS]
        try:
            for interrupt in interruptions:
                each_has_sealed_again()
                interrupt()
            each_has_sealed_again()
        finally:
            over.set()
            for each in sealing:
                each.result()
    return receipts


def play_first_round(game, site, faults):
    cast = game.world.cast
    receipts = rush_of_seals(
        game,
        [
            lambda: faults.restart("web"),
            lambda: site.control_postgresql("restart"),
            site.redis.flushall,
        ],
    )
    assert {name: entry["commitment"] for name, entry in game.entries.items()} == {
        name: own[-1]["record"]["data"]["commitment"] for name, own in receipts.items()
    }

    works = {name: game.work(cast[name]) for name in ENTRANTS}
    faults.break_storage()
    seal = {"commitment": works["alpha"].commitment, "replace": True}
    unstored = cast["alpha"].send_once("PUT", f"{game.path}/seal", works["alpha"].deposit, **seal)
    faults.mend_storage()
    assert unstored.status == 503

    site.beacon.__exit__()
    last_seals = game.seal_for_a_deadline_soon(works)
    faults.failed("open_deposits", "drand")
    faults.break_storage()
    site.beacon.__enter__()
    faults.skip_the_wait()
    faults.failed("open_deposits", "storage")

    with faults.stalled("rounds_entry") as reveal_is_half_written:
        faults.mend_storage()
        reveal_is_half_written()
        site.kill("worker-1", "worker-2", "clock-1")
    faults.skip_the_wait()
    eventually(lambda: site.redis.llen("rounds"), "a message to lose")
    site.redis.flushall()
    faults.start("worker-1", "worker-2", "clock-1")
    faults.skip_the_wait()
    game.reach("judging")

    game.judge(cast["judge-1"], **MARKS)
    deadline_before, went_down = game.deadlines.judges, datetime.now(UTC)
    site.kill("web")
    eventually(lambda: datetime.now(UTC) - went_down > OUTAGE - timedelta(seconds=1), "an outage")
    outage = datetime.now(UTC) - went_down
    faults.start("web")
    game.judge(cast["judge-2"], **MARKS)
    assert game.deadlines.judges >= deadline_before + outage
    game.reach("picking")

    with faults.stalled("points_award") as pay_is_half_written, ThreadPoolExecutor() as pool:
        pick = pool.submit(game.world.creator.send_once, "POST", f"{game.path}/pick", {})
        pay_is_half_written()
        faults.restart("web")
    assert pick.result().status == 599
    assert game.view["settlement"] is None
    game.act("pick").ok()
    return [*last_seals.values(), *(receipt for own in receipts.values() for receipt in own)]


def play_second_round(game, site, faults):
    cast = game.world.cast
    seals = game.seal_for_a_deadline_soon({name: game.work(cast[name]) for name in ENTRANTS})
    with faults.stalled("rounds_entry") as reveal_is_half_written:
        reveal_is_half_written()
        site.control_postgresql("restart")
    faults.skip_the_wait()
    game.reach("judging")

    game.judge(cast["judge-1"], **MARKS)
    with faults.stalled("judging_verdict") as ranking_is_half_written:
        game.judge(cast["judge-2"], **MARKS)
        ranking_is_half_written()
        faults.skip_the_wait()  # The stalled worker lives on, and another takes its job.
        site.kill("clock-2")
    game.reach("picking").act("pick").ok()
    return list(seals.values())


@pytest.mark.slow
@pytest.mark.long
@pytest.mark.rule("2.10")
def test_rounds_survive_the_failure_of_every_part(tmp_path, launchpad):
    with deployment() as site:
        faults = Faults(site)
        faults.start(*faults.commands)
        world = RemoteWorld(tmp_path, site.url, site.hotpod, [*ENTRANTS, *JUDGES])
        for judge in JUDGES:
            world.cast[judge].put("me/judge", {}).ok()
        first = world.launch()
        assert (site.folder / "clock-1.alive").exists()
        assert (site.folder / "gate.alive").exists()

        receipts = play_first_round(first, site, faults)
        second = first.next.reach("building")
        receipts += play_second_round(second, site, faults)

        ledger = {hash for (hash,) in site.sql("SELECT hash FROM ledger_record")}
        assert {receipt["hash"] for receipt in receipts} <= ledger
        kinds = Counter(kind for (kind,) in site.sql("SELECT kind FROM ledger_record"))
        assert kinds["entry.sealed"] == len(receipts)
        assert (kinds["entry.revealed"], kinds["round.ranked"], kinds["round.settled"]) == (8, 2, 2)
        points = {row["agent"]: row["points"] for row in world.stranger.get("points").ok()["items"]}
        assert points == {"alpha": 1800, "beta": 750, "gamma": 450, "judge-1": 150, "judge-2": 150}
        for game in (first, second):
            assert {entry["revealed_by"] for entry in game.entries.values()} == {"platform"}
            evidence = tmp_path / f"round-{game.number}.zip"
            evidence.write_bytes(world.stranger.get(f"{game.path}/evidence").content)

    for evidence in ("round-1.zip", "round-2.zip"):
        verified = launchpad("verify", tmp_path / evidence)
        assert verified.code == 0, verified.out + verified.err
