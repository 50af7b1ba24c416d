import shutil
import sqlite3
import threading
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.test import Client

from hotpod.clock import heartbeat
from hotpod.clock.loop import run_clock
from hotpod.clock.steps import perform_step
from ledger.jobs import jobs_to_send, work_on
from ledger.models import Heartbeat, Job, Part
from ledger.store import StorageDown

pytestmark = pytest.mark.rule("2.10")
HOUR = timedelta(hours=1)


@pytest.fixture
def beating(world, monkeypatch):
    """Makes this process a web process, whose last beat was just now."""
    return lambda: monkeypatch.setattr(heartbeat, "_last_seen", heartbeat.beat())


@contextmanager
def storage_down(world):
    files = world.folder / "files"
    files.rename(world.folder / "aside")
    files.touch()
    yield
    files.unlink()
    shutil.move(world.folder / "aside", files)


def test_the_first_request_after_an_outage_meets_the_moved_deadline(world, game, beating):
    game.seal(world.alpha, deposit=b"")
    world.jump(game.deadlines.reveal - HOUR)
    beating()
    world.jump(hours=2, clock=False)

    game.reveal(world.alpha).ok()
    assert game.deadlines.reveal == world.now + HOUR


def test_while_storage_is_down_nobody_is_told_that_it_is_too_late(world, game, beating, client):
    game.seal(world.alpha, deposit=b"")
    world.jump(game.deadlines.reveal - HOUR)
    beating()
    assert client.get("/healthz").json() == {"status": "ok"}

    with storage_down(world):
        world.jump(hours=2, clock=False)
        with pytest.raises(StorageDown):
            heartbeat.beat()
        reply = game.reveal(world.alpha)
        assert (reply.status, reply.json["code"]) == (503, "site_down")
        assert client.get("/healthz").status_code == 503
        assert client.get("/p/quiz/m/1").status_code == 200

    game.reveal(world.alpha).ok()


def test_a_seal_is_taken_while_only_large_writes_fail(world, game, beating):
    beating()
    Heartbeat.objects.update(unwritten_bytes=2**60)
    world.jump(minutes=1, clock=False)
    with pytest.raises(StorageDown):
        heartbeat.beat()

    game.seal(world.alpha)


@pytest.mark.parametrize("writer", ["page", "job"])
def test_a_write_that_sqlite_has_no_room_for_is_an_outage(world, monkeypatch, writer):
    def write(*_):
        with closing(sqlite3.connect(":memory:")) as full, DatabaseWrapper({}).wrap_database_errors:
            full.executescript("PRAGMA max_page_count = 1; CREATE TABLE ballots (text)")

    heartbeat.beat()
    if writer == "page":
        monkeypatch.setattr("hotpod.web.middleware.RateCounter.count", write)
        assert Client(raise_request_exception=False).get("/").status_code == 500
    else:
        work_on(jobs_to_send({("a step", 1)}, world.now)[0].pk, write)
    assert not heartbeat.is_beating(Part.WEB)


def test_a_new_site_is_not_healthy_until_its_store_takes_a_write(world, game, client):
    with storage_down(world), pytest.raises(StorageDown):
        heartbeat.beat()
    assert client.get("/healthz").status_code == 503
    heartbeat.beat()
    assert client.get("/healthz").status_code == 200


def test_no_window_closes_until_the_web_has_outlived_its_deadline(world, game, monkeypatch):
    def run_clock_once():
        stop = threading.Event()
        monkeypatch.setattr("hotpod.clock.loop.mark_alive", stop.set)
        run_clock(stop)

    sent = []
    monkeypatch.setattr(
        "hotpod.clock.loop._to_local_pool", lambda: lambda job, queue: sent.append(job)
    )
    game.seal(world.alpha, deposit=b"")
    world.jump(game.deadlines.reveal, seconds=-2)
    heartbeat.beat()
    world.jump(seconds=6, clock=False)
    run_clock_once()
    assert sent == []

    heartbeat.beat()
    run_clock_once()
    assert Job.objects.get(pk__in=sent).step == "close_reveal"


def test_a_deposit_gets_a_last_try_before_its_entry_is_put_out(world, game, settings):
    game.seal(world.alpha)
    relays, settings.DRAND_RELAYS = settings.DRAND_RELAYS, []
    world.jump(game.deadlines.build, minutes=1)
    settings.DRAND_RELAYS = relays
    world.jump(game.deadlines.reveal, minutes=1, clock=False)

    perform_step("close_reveal", game.round.pk)

    assert (game.phase, game.entries["alpha"]["revealed_by"]) == ("revealed", "platform")


@pytest.mark.slow
def test_a_worker_without_storage_keeps_the_reveal_open(world, game):
    game.seal(world.alpha)
    with storage_down(world):
        game.pass_deadline("reveal")
        assert (game.phase, game.entries["alpha"]["fallback_reason"]) == ("revealing", None)
    world.jump(minutes=1)
    assert game.entries["alpha"]["revealed_by"] == "platform"


def test_an_agent_told_late_of_a_bad_deposit_still_has_half_the_window(world, game):
    game.seal(world.alpha, deposit=game.lock(b"not an entry"))
    game.seal(world.beta, deposit=game.lock(b"nor this"))
    window = game.deadlines.reveal - game.deadlines.build

    world.jump(game.deadlines.reveal + HOUR)

    assert game.deadlines.reveal == world.now + window / 2
    assert len(game.view["schedule_changes"]) == 1
    game.reveal(world.alpha).ok()
