"""What the backend and the plain statements do on PostgreSQL alone."""

import psycopg
import pytest
from django.db import DatabaseError, close_old_connections, connection

from ledger.book import open_book
from ledger.models import Chain
from ledger.postgresql import base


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
        with open_book("pod/quiz") as book:
            book.record("noted", number=number)
        Chain.objects.filter(length=number).exists()
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        verbs = sorted(statement.split()[0] for (statement,) in cursor.fetchall())
    assert verbs == ["INSERT", "SELECT", "UPDATE"]
