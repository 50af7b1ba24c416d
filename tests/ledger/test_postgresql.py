"""What the backend and the plain statements do on PostgreSQL alone."""

import os
import subprocess
from contextlib import closing

import psycopg
import pytest
from django.db import DatabaseError, close_old_connections, connection, transaction
from django.test.utils import CaptureQueriesContext

from ledger.locking import lock_chain
from ledger.models import Chain
from ledger.postgresql import base
from ledger.prepared import Prepared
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


@pytest.fixture(autouse=True)
def _new_lasting_connection(postgresql, monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "CONN_MAX_AGE", None)
    connection.close()


def request():
    close_old_connections()
    return Chain.objects.filter(name="pod/quiz").count()


def cut_the_connection():
    with psycopg.connect(connection.connection.info.dsn) as other:
        pid = connection.connection.info.backend_pid
        other.execute("SELECT pg_terminate_backend(%s, 10000)", [pid])


def test_a_connection_that_was_cut_while_idle_costs_no_request(monkeypatch):
    monkeypatch.setattr(base, "TRUSTED_SECONDS", 0)
    request()
    cut_the_connection()
    assert request() == 0


def test_a_connection_that_was_cut_while_busy_costs_one_request(monkeypatch):
    monkeypatch.setattr(base, "TRUSTED_SECONDS", 3600)
    request()
    cut_the_connection()
    with pytest.raises(DatabaseError):
        request()
    assert request() == 0


def test_only_plain_statements_are_prepared_and_each_just_once():
    for number in range(8):
        with lock_chain("pod/quiz") as chain:
            chain.record("noted", number=number)
        Chain.objects.filter(length=number).exists()
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        verbs = sorted(statement.split()[0] for (statement,) in cursor.fetchall())
    assert verbs == ["INSERT", "SELECT", "UPDATE"]


def test_the_query_log_has_each_statement_and_none_of_the_upkeep(monkeypatch):
    monkeypatch.setattr(base, "PLAN_SECONDS", 0)
    with CaptureQueriesContext(connection) as queries:
        for number in range(4):
            connection.run_prepared("SELECT %s + 1", [number])
    assert [query["sql"] for query in queries] == ["SELECT $1 + 1"] * 4


def test_a_plan_made_for_a_small_table_does_not_outlast_its_growth(monkeypatch):
    chains = Prepared(lambda name: Chain.objects.filter(name=name))

    def scans_in_ten_reads():
        count = "SELECT pg_stat_get_xact_numscans('ledger_chain'::regclass)"
        with transaction.atomic(), connection.cursor() as cursor:
            [before] = cursor.execute(count).fetchone()
            assert all(chains.first("0") for _ in range(10))
            return cursor.execute(count).fetchone()[0] - before

    monkeypatch.setattr(base, "PLAN_SECONDS", 3600)
    Chain.objects.create(name="0")
    connection.cursor().execute("ANALYZE ledger_chain")
    assert scans_in_ten_reads() == 10
    Chain.objects.bulk_create(Chain(name=str(number)) for number in range(1, 2000))
    monkeypatch.setattr(base, "PLAN_SECONDS", 0)
    assert scans_in_ten_reads() == 0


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


def test_clients_that_share_a_poolers_session_each_run_their_own_statement(pooler):
    options = connection.settings_dict["OPTIONS"] | {"host": "127.0.0.1"}
    settings = connection.settings_dict | {"OPTIONS": options, "PORT": pooler}
    with (
        closing(base.DatabaseWrapper(settings)) as adding,
        closing(base.DatabaseWrapper(settings)) as doubling,
    ):
        for number in range(5):
            assert adding.run_prepared("SELECT %s + 1", [number]) == [(number + 1,)]
            assert doubling.run_prepared("SELECT %s * 2", [number]) == [(number * 2,)]
