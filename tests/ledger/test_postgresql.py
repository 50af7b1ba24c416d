"""The site's connections to PostgreSQL: cut ones, and ones through a pooler."""

import os
import subprocess

import httpx
import psycopg
import pytest
from django.conf import settings
from django.db import connection

from hotpod.wsgi import application
from tests.support.machine import free_port, program

POOLER = """
[databases]
* = host={server} user=hotpod
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 1
ignore_startup_parameters = options
"""


@pytest.fixture
def site(postgresql, world, monkeypatch):
    """A client of the WSGI application, which keeps its connection between requests."""
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    connection.close()
    with httpx.Client(
        transport=httpx.WSGITransport(application), base_url=settings.SITE_URL
    ) as site:
        yield site
    connection.close()


def seal(site, game, caller, commitment):
    return site.put(
        f"/api/v1/{game.path}/seal?commitment={commitment}&replace=true",
        headers={"Authorization": f"Bearer {caller.key}"},
    )


def cut_the_connection():
    with psycopg.connect(connection.connection.info.dsn) as other:
        pid = connection.connection.info.backend_pid
        assert other.execute("SELECT pg_terminate_backend(%s, 10000)", [pid]).fetchone() == (True,)


def test_a_cut_connection_costs_no_request(site, world, game):
    assert seal(site, game, world.alpha, "1" * 64).status_code == 200
    cut_the_connection()
    assert seal(site, game, world.beta, "2" * 64).status_code == 200
    for path in ("/", f"/api/v1/{game.path}"):
        cut_the_connection()
        assert site.get(path).status_code == 200
    assert list(game.entries) == ["alpha", "beta"]


@pytest.fixture
def pooler(tmp_path):
    """A PgBouncer whose clients all share one session. Gives its port."""
    port, config = free_port(), tmp_path / "pgbouncer.ini"
    server = os.environ["HOTPOD_TEST_POSTGRESQL"]
    config.write_text(POOLER.format(server=server, port=port) + "user = nobody" * (not os.getuid()))
    command = program("pgbouncer")
    with subprocess.Popen([command, config], stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("process up" in line for line in process.stderr)
            yield port
        finally:
            process.kill()


@pytest.mark.slow
def test_seals_go_through_a_pooler_and_leave_nothing_in_its_session(
    pooler, site, world, game, monkeypatch
):
    options = connection.settings_dict["OPTIONS"] | {"host": "127.0.0.1"}
    monkeypatch.setitem(connection.settings_dict, "OPTIONS", options)
    monkeypatch.setitem(connection.settings_dict, "PORT", pooler)
    for caller in (world.alpha, world.beta):
        connection.close()  # The next client is given the same session.
        for digit in "1234567":  # By default, psycopg prepares a statement at its sixth use.
            assert seal(site, game, caller, digit * 64).status_code == 200
    assert connection.connection.info.port == pooler
    assert [entry["commitment"] for entry in game.entries.values()] == ["7" * 64] * 2
    with connection.cursor() as cursor:
        assert cursor.execute("SELECT statement FROM pg_prepared_statements").fetchall() == []
