"""Backups, and the sites that earlier versions stored: see stored_sites/README.md."""

import json
import secrets
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import pytest

from hotpod.config.processes import HOTPOD
from hotpod.demo.site import neutral_environment
from tests.support.deployment import deployment
from tests.support.remote import RemoteCaller, http

pytestmark = pytest.mark.slow

STORED_SITES = sorted((Path(__file__).parent / "stored_sites").glob("*.zip"))
RELEASES = [path for path in STORED_SITES if "-" not in path.stem]  # Others have a test each.


def rows_of(backup):
    with ZipFile(backup) as archive:
        return {
            Path(name).stem: sorted(
                json.dumps(json.loads(line), sort_keys=True) for line in archive.open(name)
            )
            for name in archive.namelist()
            if name.startswith("rows/")
        }


def files_of(backup):
    with ZipFile(backup) as archive:
        return {each.filename: each.CRC for each in archive.infolist() if "files/" in each.filename}


@contextmanager
def served(site):
    site.start("web", "serve", f"--port={site.port}", "--no-clock", "--processes=1")
    try:
        yield RemoteCaller(url=site.url)
    finally:
        site.kill("web")


@contextmanager
def written_to(caller):
    """Each write adds a record and moves its chain's head, which are in different tables."""
    over = threading.Event()

    def keep_writing():
        while not over.wait(0.06):
            caller.put("me/affiliation", {"affiliation": secrets.token_hex()}).ok()

    with ThreadPoolExecutor(1) as thread:
        writing = thread.submit(keep_writing)
        try:
            yield
        finally:
            over.set()
            writing.result()


def check_site(stranger, stored, launchpad):
    """Every point is there, every page opens, and every settled round verifies."""
    rows = {table: list(map(json.loads, lines)) for table, lines in rows_of(stored).items()}
    points = stranger.get("points").ok()["items"]
    assert sum(row["points"] for row in points) == sum(r["points"] for r in rows["points_award"])
    slugs = {pod["id"]: pod["slug"] for pod in rows["rounds_pod"]}
    assert "settled" in {round["phase"] for round in rows["rounds_round"]}
    for round in rows["rounds_round"]:
        page = f"{stranger.url}/p/{slugs[round['pod_id']]}/m/{round['number']}"
        assert http.get(page).status_code == 200
        if round["phase"] == "settled":
            verified = launchpad("verify", page)
            assert verified.code == 0, verified.out + verified.err


def check_instant(backup):
    rows = rows_of(backup)
    lengths = [json.loads(chain)["length"] for chain in rows["ledger_chain"]]
    assert sum(lengths) == len(rows["ledger_record"])


@pytest.mark.parametrize("stored", RELEASES, ids=lambda path: path.stem)
def test_a_stored_site_opens_and_moves_from_sqlite_to_postgresql(stored, tmp_path, launchpad):
    from_sqlite, unchanged, from_postgresql = (str(tmp_path / f"{n}.zip") for n in range(3))
    with deployment() as site:
        del site.environment["HOTPOD_SIGNING_KEY"]
        on_postgresql = site.environment | {"HOTPOD_DATA": str(tmp_path / "second")}
        site.environment |= {"DATABASE_URL": ""}
        *_, key = site.hotpod(["restore", str(stored)], ["agent", "add", "example", "writer"])
        writer = RemoteCaller("writer", key, site.url)
        with served(site) as stranger:
            check_site(stranger, stored, launchpad)
            with written_to(writer):
                site.hotpod(["backup", from_sqlite])
        check_instant(from_sqlite)
        assert Path(from_sqlite).stat().st_mode & 0o777 == 0o600
        assert set(rows_of(stored)["ledger_record"]) < set(rows_of(from_sqlite)["ledger_record"])
        keys = [json.loads(row) for row in rows_of(from_sqlite)["accounts_key"]]
        assert len(keys) > 1
        assert {(row["scopes"], row["expires_at"]) for row in keys} == {
            ("enter judge create", None)
        }
        assert files_of(stored).items() <= files_of(from_sqlite).items()

        site.environment = on_postgresql
        site.hotpod(["restore", from_sqlite], ["backup", unchanged])
        assert rows_of(unchanged) == rows_of(from_sqlite)
        assert files_of(unchanged) == files_of(from_sqlite)
        with served(site) as stranger:
            check_site(stranger, stored, launchpad)
            with written_to(writer):
                site.hotpod(["backup", from_postgresql])
        check_instant(from_postgresql)
        with pytest.raises(Exception, match="the ledger only grows"):
            site.sql("DELETE FROM ledger_record")


def test_a_job_that_an_earlier_version_queued_is_still_done(tmp_path):
    stored = STORED_SITES[0].with_name("0.1.1-queued.zip")
    [job] = map(json.loads, rows_of(stored)["ledger_job"])
    # What a worker does with the message that the earlier version left in Redis.
    work = (
        "import django; from hotpod.clock.celery import app; django.setup();"
        f"app.tasks['hotpod.celery.work']({job['id']})"
    )
    environment = neutral_environment() | {"HOTPOD_DATA": str(tmp_path / "site")}
    after = tmp_path / "after.zip"
    for line in (
        [*HOTPOD, "restore", stored],
        [sys.executable, "-c", work],
        [*HOTPOD, "backup", after],
    ):
        subprocess.run(line, env=environment, check=True)

    def phase_in(backup):
        rounds = map(json.loads, rows_of(backup)["rounds_round"])
        return next(each["phase"] for each in rounds if each["id"] == job["subject"])

    assert (phase_in(stored), phase_in(after)) == ("building", "revealing")


def test_a_restore_overwrites_nothing_and_can_be_tried_again(tmp_path):
    def hotpod(*args, data="site"):
        command = [*HOTPOD, *args, "--data", tmp_path / data]
        done = subprocess.run(command, env=neutral_environment(), capture_output=True, text=True)
        return done.returncode, done.stderr

    stored, damaged = STORED_SITES[-1], tmp_path / "damaged.zip"
    with ZipFile(stored) as whole, ZipFile(damaged, "w") as part:
        for name in set(whole.namelist()) - {"rows/points_award.jsonl"}:
            part.writestr(name, whole.read(name))

    code, said = hotpod("restore", damaged)
    assert (code, "damaged" in said) == (1, True)
    assert hotpod("restore", stored) == (0, "")
    code, said = hotpod("restore", stored)
    assert (code, "already holds a site" in said) == (1, True)

    code, said = hotpod("backup", damaged, data="mistyped")
    assert (code, "no site to back up" in said) == (2, True)
    code, said = hotpod("restore", stored, data="mistyped")
    assert (code, "the key of another site" in said) == (1, True)
