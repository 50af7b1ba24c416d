import json

from hypothesis import example, given
from hypothesis import strategies as st
from py_arkworks_bls12381 import GT, G1Point, G2Point, Scalar

from launchpad.canonical import sha256
from launchpad.sealing import ibe
from launchpad.sealing.chain import QUICKNET
from tests.support.machine import shared_data


def test_a_pairing_has_drands_byte_order():
    """Fails if a new version of the library changes its text form."""
    encoded = ibe.gt_bytes(GT.pairing(G1Point(), G2Point()))
    assert sha256(encoded) == "300e47c99502f3af33ad2080847d528cabd90365a90ab98bc174565c27928591"


def test_the_shared_wrapping_is_reproduced(monkeypatch):
    known = json.loads(shared_data("tlock/vectors.json").read_text())["known_answers"]["wrap"]
    monkeypatch.setattr(ibe.secrets, "token_bytes", lambda _: bytes.fromhex(known["sigma"]))
    keys = bytes.fromhex(known["file_key"]), bytes.fromhex(QUICKNET.public_key)
    assert ibe.wrap(*keys, known["round"]).hex() == known["stanza_body"]


@given(st.integers(0, ibe._GROUP_ORDER - 1))
@example(0)
@example(16**63)
@example(ibe._GROUP_ORDER - 1)
def test_the_table_of_multiples_gives_the_librarys_product(number):
    scalar = number.to_bytes(32)
    assert ibe._generator_times(scalar) == G2Point() * Scalar.from_be_bytes(scalar)
