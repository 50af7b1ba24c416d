# ruff: noqa: F401, F811 (The gate's fixtures are imported by name.)
import json
import subprocess
import sys
from pathlib import Path

import pytest

from launchpad.client.workspace import Workspace, write_workspace
from launchpad.gate.transcript import Transcript
from launchpad.podfile import POD_FILE
from launchpad.starters.new_pod import PYTHON
from tests.launchpad.gate.pods import FAIL, PASS, check, container, local, own_machine, pod, runner

SOLVABLE = check(
    f"echo shot >$LAUNCHPAD_ARTIFACTS/page.txt; {FAIL}; printf 'Why \\033[2J\\n'; "
    f"[ ! -e solved ] || {PASS}"
)


def flags(made):
    return ["--repo", made.repo.path, "--base", made.base, "--project", "pod", "--round", 1]


@pytest.fixture
def started(pod, local):
    made = pod(SOLVABLE)
    note = Workspace(site="http://localhost", pod="pod", round=1, base=made.base, runner="local")
    write_workspace(made.repo, note)
    return made


def test_it_writes_the_transcript_and_logs_where_asked(launchpad, pod, runner, tmp_path):
    made = pod(SOLVABLE)
    made.enter({"solved": ""})
    places = ["--out", "transcript.json", "--logs", "logs"]
    ended = launchpad("gate", *flags(made), "--runner", runner.name, *places, "--json")
    written = (tmp_path / "transcript.json").read_bytes()
    transcript = Transcript.parse(written, "It")
    assert (ended.code, transcript.passed, transcript.runner.image) == (0, True, runner.name)
    assert written == transcript.canonical()
    assert (ended.json["hash"], ended.json["transcript"]) == (transcript.hash, json.loads(written))
    assert (tmp_path / "logs/round-1.log").read_text().startswith("Why")
    assert (tmp_path / "logs/round-1/page.txt").read_text() == "shot\n"


def test_in_a_started_folder_it_needs_no_flags_and_leaves_it_clean(launchpad, started):
    started.enter({"solved": "", "src/a": ""})
    ended = launchpad("gate", "--json", cwd=started.repo.path / "src")
    assert (ended.code, ended.err) == (0, "")
    assert Transcript.parse(Path(ended.json["out"]).read_bytes(), "It").project == "pod"
    assert started.repo.uncommitted() == []


def test_a_failure_shows_the_tests_the_log_and_the_work_not_seen(launchpad, started):
    (started.repo.path / "solved").touch()
    ended = launchpad("gate", cwd=started.repo.path)
    assert ended.code == 1
    assert "failed: works" in ended.out
    assert "Why \ufffd[2J" in ended.out
    assert "uncommitted work: solved" in ended.err


def test_it_says_which_of_the_entrys_files_the_checks_set_aside(launchpad, pod, local):
    made = pod(check(PASS, fromBase=["tests"]) | {"tests/old": ""})
    made.enter({"tests/new": "", "code": ""})
    ended = launchpad("gate", *flags(made), "--runner", "local")
    assert (ended.code, ended.err.strip().endswith("your changes to: tests/new")) == (0, True)


def test_the_runner_is_the_bases_and_else_the_default_image(launchpad, pod, local):
    made = pod(check(PASS) | {POD_FILE: PYTHON.pod_files("Pod", "local")[POD_FILE]})
    made.enter({POD_FILE: None})
    assert launchpad("gate", *flags(made)).code == 0
    ended = launchpad("gate", *flags(pod(check(PASS))), "--json")
    assert (ended.code, ended.json["code"]) == (2, "no_engine")


@pytest.mark.parametrize(
    ("args", "code", "cause"),
    [
        (["--round", 2], 1, "round-2/check.json"),
        (["--base", "nowhere"], 1, "no commit nowhere"),
        (["--runner", "node@24"], 1, "64 hex digits"),
        (["--project", "p" * 2000], 2, "--project"),
        (["--out", "absent/transcript.json"], 2, "--out"),
        (["--repo", "absent"], 2, "not in a git repository"),
    ],
)
def test_bad_input_is_named(launchpad, pod, args, code, cause):
    ended = launchpad("gate", *flags(pod(check(PASS))), *args)
    assert ended.code == code
    assert cause in ended.err


def test_missing_flags_are_named(launchpad, pod):
    ended = launchpad("gate", "--round", 1, cwd=pod(check(PASS)).repo.path)
    assert ended.code == 2
    assert "Missing --base, --project." in ended.err


def test_the_commands_import_without_docker_or_what_windows_lacks():
    script = """
import os, signal, ssl, sys
import launchpad.documents, launchpad.cli.main, platformdirs, tarfile
for name in ("docker", "fcntl", "pwd", "grp", "resource", "termios"):
    sys.modules[name] = None
del os.geteuid, os.pidfd_open, os.killpg, signal.SIGKILL
sys.platform = "win32"
import launchpad.cli.gate, launchpad.cli.pod_check, launchpad.cli.pod_init, launchpad.gate.product
print(launchpad.gate.runners.local_sandbox_fault().message)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", "The local runner needs Linux.\n")
