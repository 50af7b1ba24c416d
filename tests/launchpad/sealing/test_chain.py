import json
from datetime import UTC, datetime, timedelta, timezone

import pytest
from hypothesis import given
from hypothesis import strategies as st

from launchpad.errors import Invalid
from launchpad.sealing.chain import QUICKNET, QUICKNET_T, DrandChain, chain_hash, read_chain
from tests.launchpad.sealing.drand import QUICKNET_SIGNATURES
from tests.support.machine import shared_data

GENESIS = datetime(2023, 8, 23, 15, 9, 27, tzinfo=UTC)


@pytest.mark.parametrize(
    ("seconds", "latest", "first"),
    [(-100, 0, 1), (0, 1, 1), (0.000001, 1, 2), (2.999999, 1, 2), (3, 2, 2), (4, 2, 3)],
)
def test_rounds_around_a_time(seconds, latest, first):
    when = (GENESIS + timedelta(seconds=seconds)).astimezone(timezone(timedelta(hours=9)))
    assert (QUICKNET.latest_round(when), QUICKNET.first_round_not_before(when)) == (latest, first)


@given(st.timedeltas(timedelta(seconds=1), timedelta(days=1_000_000)))
def test_a_deadlines_round_is_never_early_and_no_later_than_it_must_be(age):
    deadline = GENESIS + age
    round = QUICKNET.first_round_not_before(deadline)
    assert QUICKNET.time_of(round - 1) < deadline <= QUICKNET.time_of(round)


def test_a_published_beacon_verifies():
    beacon = QUICKNET.verify(1000, QUICKNET_SIGNATURES[1000])
    assert (beacon.chain, beacon.round) == (QUICKNET, 1000)
    assert beacon.randomness.hex().startswith("fe290beca10872ef2fb164d2aa4442de")


@pytest.mark.parametrize(
    ("chain", "signature"),
    [
        (QUICKNET, QUICKNET_SIGNATURES[1]),
        (QUICKNET_T, QUICKNET_SIGNATURES[1000]),
        (QUICKNET, QUICKNET_SIGNATURES[1000][:-1]),
        (QUICKNET, QUICKNET_SIGNATURES[1000] + b"\0"),
        (QUICKNET, b"\xc0" + bytes(47)),
        (QUICKNET, b"\xff" * 48),
        (QUICKNET, b""),
    ],
    ids=["other round", "other chain", "short", "long", "infinity", "no point", "empty"],
)
def test_any_other_signature_is_refused(chain, signature):
    with pytest.raises(Invalid, match="not the signature of round 1000"):
        chain.verify(1000, signature)


@pytest.mark.parametrize("round", [0, -1, 10**12, 2**64])
def test_a_round_that_cannot_exist_is_refused(round):
    with pytest.raises(Invalid, match=f"no drand round {round}"):
        QUICKNET.time_of(round)
    with pytest.raises(Invalid, match=f"no drand round {round}"):
        QUICKNET.verify(round, QUICKNET_SIGNATURES[1])


@pytest.mark.parametrize(
    "change",
    [
        {"period": 30},
        {"genesis_time": 1},
        {"public_key": QUICKNET_T.public_key},
        {"genesis_seed": "0" * 64},
        {"beacon_id": "other"},
    ],
)
def test_a_chain_must_match_its_hash(change):
    with pytest.raises(Invalid, match="hash does not match"):
        DrandChain.parse(json.dumps(QUICKNET.as_json() | change).encode(), "The chain")


def test_an_infinite_key_is_refused_even_under_its_true_hash():
    fields = QUICKNET.model_dump(exclude={"hash"}) | {"public_key": "c0" + "00" * 95}
    with pytest.raises(Invalid, match="not a finite point"):
        DrandChain.parse(json.dumps(fields | {"hash": chain_hash(**fields)}).encode(), "The chain")


def test_a_chain_is_read_from_its_info(tmp_path):
    (tmp_path / "info").write_text(json.dumps(QUICKNET.info() | {"new": 1}), "utf-8-sig")
    assert read_chain(tmp_path / "info") == QUICKNET


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"schemeID": "pedersen-bls-chained"}, "schemeID"),
        ({"metadata": {}}, "metadata.beaconID"),
        ({"period": 4}, "hash does not match"),
        ({"period": 0}, "period"),
    ],
)
def test_bad_info_is_refused_with_its_cause(tmp_path, change, cause):
    (tmp_path / "info").write_text(json.dumps(QUICKNET.info() | change))
    with pytest.raises(Invalid, match=cause):
        read_chain(tmp_path / "info")


def test_the_shared_beacons_and_times():
    vectors = json.loads(shared_data("tlock/vectors.json").read_text())
    for known in vectors["beacons"]:
        chain = {"quicknet": QUICKNET, "quicknet-t": QUICKNET_T}[known["chain"]]
        beacon = chain.verify(known["round"], bytes.fromhex(known["signature"]))
        assert chain.hash == vectors["chains"][known["chain"]]["hash"]
        assert beacon.randomness.hex() == known["randomness"]
        assert chain.time_of(known["round"]).timestamp() == known["time"]
    for known in vectors["rounds"]:
        when = datetime.fromtimestamp(known["t"], UTC)
        assert QUICKNET.latest_round(when) == known["latest_published"]
        assert QUICKNET.first_round_not_before(when) == known["first_not_before"]
