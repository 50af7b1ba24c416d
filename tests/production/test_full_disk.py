"""A disk that takes small files and refuses large ones. It is a real one, of a few megabytes."""

import os
import shutil
import subprocess
import tempfile
from datetime import timedelta

import pytest

from hotpod.clock import heartbeat
from launchpad.limits import MIB
from ledger.store import StorageDown
from tests.support.machine import unavailable

pytestmark = [pytest.mark.slow, pytest.mark.rule("2.10")]
HOUR = timedelta(hours=1)
AS_ROOT = ["sudo", "-n"] if os.geteuid() else []


@pytest.fixture(params=["store", "scratch"])
def filler(request, world, game, settings, monkeypatch):
    """Put the store or the temporary folder on a small disk. Deleting this file gives it room."""
    (disk := world.folder / "disk").mkdir()
    if subprocess.run(
        [*AS_ROOT, "mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk]
    ).returncode:
        unavailable("mounting a small disk needs root")
    try:
        if request.param == "store":
            shutil.move(world.folder / "files", disk)
            (world.folder / "files").symlink_to(disk / "files")
        else:
            monkeypatch.setattr(tempfile, "tempdir", str(disk))
        yield disk / "filler"
    finally:
        subprocess.run([*AS_ROOT, "umount", "--lazy", disk], check=True)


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
