"""docs/sealing.md is enough to seal an entry."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import httpx
import pytest

from launchpad.canonical import sha256
from launchpad.sealing.chain import QUICKNET
from launchpad.sealing.commitment import commitment_of
from tests.support.git import IDENTITY
from tests.support.machine import ROOT, unavailable


def test_the_worked_example_is_what_the_command_computes():
    page = (ROOT / "docs/sealing.md").read_text()
    [text] = re.findall(r"```json\n(.*)\n", page)
    fields = json.loads(text)
    del fields["protocol"]
    assert commitment_of(**fields) == sha256(text.encode())
    assert f"Those {len(text)} bytes give `{commitment_of(**fields)}`" in page
    assert QUICKNET.hash in page


@pytest.mark.slow
def test_a_seal_made_with_http_git_and_tlock_js_is_revealed(
    cli, world, game, live_server, tmp_path
):
    if not shutil.which("node") or not (ROOT / "tests/node_modules/tlock-js").exists():
        unavailable("needs Node and tlock-js, which ./dev test installs")
    chain = httpx.get(f"{world.beacon.url}/info", trust_env=False).text
    done = subprocess.run(
        ["node", Path(__file__).with_name("seal.cjs"), live_server.url, "quiz", "1"],
        env=os.environ | IDENTITY | {"LAUNCHPAD_KEY": world.alpha.key, "TRUSTED_CHAIN": chain},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr

    judge = world.judge("judge")
    game.pass_deadline("build")
    entry = game.entries["alpha"]
    assert entry == entry | json.loads(done.stdout) | {"revealed_by": "platform"}
    assert cli(judge, "judge", "rerun", "quiz", "--json").json["outcomes"] == {"A": "pass"}
