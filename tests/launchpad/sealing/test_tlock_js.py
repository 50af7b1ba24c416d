"""Files are exchanged both ways with drand's own JavaScript library."""

import json
import random
import shutil
import subprocess
from base64 import b64decode, b64encode
from pathlib import Path

import pytest

from launchpad.errors import Invalid
from launchpad.sealing import ibe, timelock
from launchpad.sealing.local_beacon import LocalBeacon
from tests.support.machine import ROOT, unavailable

# 31 bytes make the armor's last line exactly full.
PLAINTEXTS = [random.Random(size).randbytes(size) for size in (1, 31, 65_536, 65_537)]


@pytest.fixture
def beacon():
    with LocalBeacon(genesis_time=1_000_000) as beacon:
        yield beacon


@pytest.fixture
def chain_file(beacon, tmp_path):
    (tmp_path / "chain.json").write_text(json.dumps(beacon.chain.info()))
    return tmp_path / "chain.json"


@pytest.fixture
def tlock_js(beacon):
    if not shutil.which("node") or not (ROOT / "tests/node_modules/tlock-js").exists():
        unavailable("needs Node and tlock-js, which ./dev test installs")

    def run(inputs, encrypt_to=None):
        jobs = [{"round": encrypt_to, "input": b64encode(data).decode()} for data in inputs]
        command = ["node", Path(__file__).with_name("tlock_peer.cjs"), beacon.url]
        done = subprocess.run(command, input=json.dumps(jobs), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return [b64decode(output) for output in json.loads(done.stdout)]

    return run


@pytest.mark.slow
def test_tlock_js_opens_what_the_command_writes(launchpad, tlock_js, chain_file):
    command = ["timelock", "encrypt", "--round", 42, "--chain", chain_file]
    files = [launchpad(*command, stdin=plaintext).stdout for plaintext in PLAINTEXTS]
    binary = launchpad(*command, "--binary", stdin=b"binary").stdout
    assert len(files[1].splitlines()[-2]) == 64
    assert tlock_js([*files, binary]) == [*PLAINTEXTS, b"binary"]


@pytest.mark.slow
def test_the_command_opens_what_tlock_js_writes(launchpad, tlock_js, chain_file, beacon):
    command = ["timelock", "decrypt", "--chain", chain_file, "--relay", beacon.url]
    empty, *files = tlock_js([b"", *PLAINTEXTS], encrypt_to=42)
    assert [launchpad(*command, stdin=file).stdout for file in files] == PLAINTEXTS
    with pytest.raises(Invalid, match="no content"):
        timelock.read_label(empty)


def test_tlock_js_agrees_when_the_first_scalar_is_too_large(tlock_js, beacon, monkeypatch):
    # With this as key, sigma and nonce, H3's first candidate is over the group's order.
    with monkeypatch.context() as patch:
        patch.setattr(ibe.secrets, "token_bytes", lambda _: bytes([18]) * 16)
        file = timelock.encrypt(b"second try", beacon.chain, 42, armor=True)
    assert tlock_js([file]) == [b"second try"]
