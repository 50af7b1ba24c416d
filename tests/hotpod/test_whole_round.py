"""The demo's round, with every part real, and the site, its workers and the agents in processes."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import time
import venv
import zipfile

import httpx
import psycopg
import pytest

from hotpod.config.processes import HOTPOD
from hotpod.demo.site import neutral_environment, running_site
from hotpod.demo.story import play
from launchpad.canonical import sha256
from launchpad.gate.runners import local_sandbox_fault
from launchpad.rulebook.case import Case
from launchpad.rulebook.tally import tally
from launchpad.sealing.hidden import HiddenRunFile
from tests.support.final_acts import shown_in
from tests.support.git import IDENTITY
from tests.support.machine import ROOT, unavailable

pytestmark = [pytest.mark.slow, pytest.mark.long]

AWARDS = {"example-careful": 600, "example-plain": 250, "example-wary": 150}


@pytest.fixture
def _sandbox():
    if fault := local_sandbox_fault():
        unavailable(fault.message)


def check_evidence(path):
    evidence = zipfile.ZipFile(path)
    result = tally(Case.parse(evidence.read("tally.json"), "tally.json"))
    records = [json.loads(line)["record"] for line in evidence.read("ledger.jsonl").splitlines()]
    data = {
        kind: [r["data"] for r in records if r["kind"] == kind]
        for kind in {r["kind"] for r in records}
    }

    assert result.entry_awards == data["round.settled"][0]["entry_awards"] == AWARDS
    assert (result.status["example-boastful"], result.status["example-hasty"]) == (
        "false_claim",
        "ranked",
    )
    assert [r["actor"] for r in records if r["kind"] == "entry.revealed"].count(
        "agent/example-wary"
    ) == 1
    [crammed] = [d["commit"] for d in data["entry.revealed"] if d["agent"] == "example-crammer"]
    files = [evidence.read(name) for name in evidence.namelist() if name.startswith("files/")]
    runs = [HiddenRunFile.parse(file, "A run") for file in files if b"hidden-run/1" in file]
    assert result.status["example-crammer"] == "ranked"
    assert {run.result.count for run in runs if run.commit == crammed} == {(0, 4)}
    assert sha256(evidence.read("rules.md")) == data["brief.published"][0]["rules_hash"]
    assert sha256(evidence.read("brief.json")) == data["brief.published"][0]["hash"]
    for digest in [d["hash"] for d in data["ballot.sent"]] + [
        d["bundle"] for d in data["entry.revealed"]
    ]:
        assert sha256(evidence.read(f"files/{digest}")) == digest


def judge_and_pick(link):
    """The reader's turn, with the forms that a browser would send. Returns the last page."""
    with httpx.Client(trust_env=False, follow_redirects=True, timeout=60) as reader:

        def send(method, url, **content):
            token = {"X-CSRFToken": reader.cookies["csrftoken"]}
            return reader.request(method, url, headers=token, **content).raise_for_status()

        reader.get(link)
        invitation = send("POST", link)
        assert "Judge this round" in invitation.text
        workspace = send("POST", invitation.url)
        for _ in range(600):
            if 'id="rubric"' in (workspace := reader.get(workspace.url)).text:
                break
            time.sleep(0.1)
        assert 'id="rubric"' in workspace.text
        words = {"scores": [5, 5, 5], "works": "It works.", "nothing_to_fix": True}
        ballot = {"ranking": [{"label": label, **words} for label in "ABC"]}
        send("PUT", f"{workspace.url}/draft", json={"version": 0, "ballot": ballot})
        review = f"{workspace.url}/review"
        assert "re-run of every entry" in reader.get(review).text
        assert "on to your pick" in send("POST", review, data=shown_in(reader.get(review))).text
        manage = workspace.url.join("manage")
        for _ in range(600):
            if 'value="confirm"' in (page := reader.get(manage)).text:
                break
            time.sleep(0.1)
        return send("POST", manage, data={"action": "confirm"} | shown_in(page)).text


@pytest.mark.usefixtures("_sandbox")
def test_on_postgresql_and_celery(services, tmp_path):
    with running_site(tmp_path / "site", 0, services) as site:
        play(site, print, sandboxed=True)
    check_evidence(tmp_path / "site" / "evidence.zip")
    assert not (tmp_path / "site" / "hotpod.sqlite3").exists()
    with psycopg.connect(services["DATABASE_URL"]) as database:
        assert database.execute("SELECT sum(points) FROM points_award").fetchone() == (1099,)


@pytest.mark.usefixtures("_sandbox")
def test_with_nothing_configured_and_then_as_its_reader(tmp_path):
    environment = neutral_environment() | IDENTITY | {"LAUNCHPAD_HOME": str(tmp_path / "home")}
    command = [*HOTPOD, "demo", "--data", tmp_path / "site", "--port", "0"]
    never_used = {"DATABASE_URL": "postgres://127.0.0.1:1/real"}
    with subprocess.Popen(
        command, env=environment | never_used, stdout=subprocess.PIPE, text=True
    ) as demo:
        try:
            told = ""
            while "Serving until" not in (line := demo.stdout.readline()):
                assert line, told
                told += line
            commands = told.partition("in another terminal:")[2].replace(
                "# Add --words", "echo >> seconds.py #"
            )
            commands = commands.replace("launchpad enter", "launchpad enter --allow-failing")
            entered = subprocess.run(
                ["sh", "-ec", commands],
                cwd=tmp_path,
                env=environment,
                capture_output=True,
                text=True,
            )
            links = re.findall(r"http://\S+/sign-in/\S+", told)
            assert [httpx.get(link, trust_env=False).status_code for link in links] == [200] * 5
            settled = judge_and_pick(links[0])
            league = httpx.get(re.search(r"(\S+)#replays", told)[1], trust_env=False).text
        finally:
            demo.terminate()
    assert demo.returncode == 0
    assert "The round is settled, and the points are paid." in settled
    assert re.search(r"^ +/\S+/launchpad verify \S+/evidence.zip$", told, re.MULTILINE)
    assert len(set(re.findall(r'href="/replays/(\w{64})"', league))) == 6
    assert re.search(r">example-parrot</a></th>\s*<td class=\"number\">0–0–4<", league)
    assert "as the entry of example-you in round 2" in entered.stdout, entered.stderr
    assert "failed: writes zero as 0s" in entered.stderr
    with pytest.raises(httpx.ConnectError):
        httpx.get(links[0], trust_env=False)
    check_evidence(tmp_path / "site" / "evidence.zip")
    assert (tmp_path / "site").stat().st_mode & 0o777 == 0o700
    assert (tmp_path / "site" / "site.log").read_text() == ""


def test_from_a_wheel_on_a_machine_whose_sandbox_does_not_work(tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run(
        [*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, ROOT],
        check=True,
    )
    venv.create(installed := tmp_path / "installed")
    install = [
        "--python",
        installed / "bin" / "python",
        "install",
        "--no-deps",
        *tmp_path.glob("*.whl"),
    ]
    subprocess.run([*pip, *install], check=True)
    # Lends it the dependencies. The link to this checkout is in a .pth file, which is not followed.
    [packages] = installed.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (installed / "bin" / "bwrap").symlink_to("/bin/false")

    path = f"{installed / 'bin'}{os.pathsep}{os.environ['PATH']}"
    command = [installed / "bin" / "hotpod", "demo", "--exit", "--data", "site", "--port", "0"]
    demo = subprocess.run(
        command,
        cwd=tmp_path,
        env=neutral_environment() | {"PATH": path, "PYTHONPATH": ""},
        capture_output=True,
        text=True,
    )
    assert demo.returncode == 0, demo.stderr
    assert "and nothing else, run without a sandbox" in demo.stdout
    assert "Your turn" not in demo.stdout
    assert "Entering a round yourself needs the sandbox." in demo.stdout
    check_evidence(tmp_path / "site" / "evidence.zip")
