"""A disk that takes small files and refuses large ones. It is a real one, of a few megabytes."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path

import pytest
from django.db import OperationalError, connection

from hotpod.clock import heartbeat
from launchpad.limits import MIB
from ledger.store import StorageDown
from tests.support.machine import unavailable

pytestmark = [pytest.mark.slow, pytest.mark.rule("2.10")]
HOUR = timedelta(hours=1)
AS_ROOT = ["sudo", "-n"] if os.geteuid() else []


@contextmanager
def small_disk(megabytes):
    with tempfile.TemporaryDirectory() as disk:
        mount = [*AS_ROOT, "mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", disk]
        if subprocess.run(mount).returncode:
            unavailable("mounting a small disk needs root")
        try:
            yield Path(disk)
        finally:
            subprocess.run([*AS_ROOT, "umount", "--lazy", disk], check=True)


@pytest.fixture(params=["store", "scratch"])
def filler(request, world, game, monkeypatch):
    """Put the store or the temporary folder on a small disk. Deleting this file gives it room."""
    with small_disk(8) as disk:
        if request.param == "store":
            shutil.move(world.folder / "files", disk)
            (world.folder / "files").symlink_to(disk / "files")
        else:
            monkeypatch.setattr(tempfile, "tempdir", str(disk))
        yield disk / "filler"


@pytest.fixture
def database_filler(postgresql, game):
    """Put the ballots' table, and each new one, on a small disk."""
    with small_disk(32) as disk, connection.cursor() as cursor:
        (disk / "tables").mkdir()
        owner = Path(os.environ["HOTPOD_TEST_POSTGRESQL"], "data").owner()
        shutil.chown(disk / "tables", owner)
        cursor.execute(f"CREATE TABLESPACE small LOCATION '{disk}/tables'")
        try:
            cursor.execute("TRUNCATE judging_ballot CASCADE")  # Earlier tests left spare pages.
            cursor.execute("ALTER TABLE judging_ballot SET TABLESPACE small")
            cursor.execute("SET default_tablespace = small")
            yield disk / "filler"
        finally:
            cursor.execute("RESET default_tablespace")
            cursor.execute("ALTER TABLE judging_ballot SET TABLESPACE pg_default")
            cursor.execute("DROP TABLESPACE small")


def fill(filler):
    filler.write_bytes(bytes(shutil.disk_usage(filler.parent).free - MIB // 2))


def large():
    return {"answer.txt": "right\n", "data.bin": os.urandom(MIB)}


def test_a_reveal_that_does_not_fit_is_an_outage(world, game, filler, client, monkeypatch):
    for agent, files in [(world.alpha, large()), (world.beta, None), (world.gamma, None)]:
        game.seal(agent, files, deposit=b"")
    world.jump(game.deadlines.reveal - HOUR)
    monkeypatch.setattr(heartbeat, "_last_seen", heartbeat.beat())
    fill(filler)

    assert game.reveal(world.alpha).json["code"] == "storage_down"
    assert client.get("/healthz").json() == {"status": "cannot_write"}
    world.jump(minutes=30, clock=False)
    with pytest.raises(StorageDown):
        heartbeat.beat()
    game.reveal(world.beta).ok()

    world.jump(hours=2, clock=False)
    assert game.reveal(world.gamma).json["code"] == "site_down"
    filler.unlink()

    game.reveal(world.alpha).ok()
    assert game.deadlines.reveal == world.now + HOUR
    assert client.get("/healthz").json() == {"status": "ok"}
    assert [path.stat().st_size < 100 for path in world.folder.glob("files/probe")] == [True]


def test_a_deposit_that_does_not_fit_holds_back_no_other(world, game, filler, client):
    game.seal(world.alpha, large())
    game.seal(world.beta)
    heartbeat.beat()
    fill(filler)

    game.pass_deadline("reveal")
    alpha, beta = game.entries["alpha"], game.entries["beta"]
    assert (game.phase, alpha["state"], alpha["fallback_reason"]) == ("revealing", "sealed", None)
    assert beta["state"] == "revealed"
    with pytest.raises(StorageDown):
        heartbeat.beat()

    filler.unlink()
    world.jump(minutes=1)
    assert game.entries["alpha"]["revealed_by"] == "platform"


def test_a_ballot_that_the_database_cannot_hold_is_an_outage(database_filler, world, game, client):
    judge, path = world.judge("judge"), f"{game.path}/ballot"
    ballot = game.play_to_judging().ballot(judge, alpha=[9, 9], beta=[5, 5])
    world.jump(game.deadlines.judges - HOUR)
    heartbeat.beat()
    database_filler.write_bytes(bytes(shutil.disk_usage(database_filler.parent).free))

    assert judge.put(path, ballot).json["code"] == "database_full"
    assert client.get("/healthz").json() == {"status": "cannot_write"}
    world.jump(hours=2, clock=False)
    with pytest.raises(OperationalError, match="No space left"):
        heartbeat.beat()

    database_filler.unlink()
    heartbeat.beat()
    assert game.deadlines.judges == world.now + HOUR
    assert client.get("/healthz").json() == {"status": "ok"}
    judge.put(path, ballot).ok()
