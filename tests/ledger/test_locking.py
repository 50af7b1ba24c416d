import hashlib
import json

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from django.db import DatabaseError, connection, transaction

from launchpad.errors import MachineFault
from ledger.identity import establish_identity
from ledger.locking import lock_chain
from ledger.models import Record
from tests.ledger.notes import Note

rule = pytest.mark.rule


@pytest.mark.slow
@rule("7.2")
def test_the_public_chain_is_linked_and_signed(world, game):
    game.play_to_settled()
    key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(world.stranger.get("site").ok()["key"]))
    previous, receipts = "0" * 64, world.stranger.get("pods/quiz/ledger").ok()["items"]
    for index, receipt in enumerate(receipts):
        body = json.dumps(receipt["record"], sort_keys=True, separators=(",", ":")).encode()
        key.verify(bytes.fromhex(receipt["signature"]), body)
        assert (receipt["record"]["index"], receipt["record"]["previous"]) == (index, previous)
        previous = hashlib.sha256(body).hexdigest()
        assert receipt["hash"] == previous
    assert receipts[-1]["record"]["kind"] == "winner.merged"


@rule("7.2")
@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE ledger_record SET kind = 'x'",
        "DELETE FROM ledger_record",
        "TRUNCATE ledger_record CASCADE",
    ],
)
def test_the_database_itself_refuses_to_change_the_ledger(world, statement):
    if connection.vendor == "sqlite":
        statement = statement.replace("TRUNCATE", "DELETE FROM").removesuffix(" CASCADE")
    connection.check_constraints()
    with pytest.raises(DatabaseError, match="only grows"), transaction.atomic():
        connection.cursor().execute(statement)


def test_a_change_that_fails_leaves_no_record(world):
    def half_a_change():
        with lock_chain() as chain:
            chain.record(Note())
            raise ValueError("the other half")

    with pytest.raises(ValueError, match="other half"):
        half_a_change()
    with lock_chain() as chain:
        assert chain.record(Note()).index == Record.objects.count() - 1


def test_a_process_with_another_signing_key_does_not_start(world, settings):
    settings.SIGNING_KEY = "11" * 32
    with pytest.raises(MachineFault, match="another signing key"):
        establish_identity()
