import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from launchpad import limits
from launchpad.errors import MachineFault
from launchpad.gate.run import explain_failure, run_gate
from launchpad.gate.runners import local_sandbox_fault, open_runner
from launchpad.git.repo import Repo
from tests.launchpad.gate.pods import FAIL, PASS, ROUND_1, check, ending, reports
from tests.support.git import git

BOTH = {"tests": ["b", "a"]}
TWICE = PASS.replace("[{", '[{"name": "works", "status": "passed"}, {')


@pytest.mark.parametrize(
    ("run", "fields", "status", "reason"),
    [
        (reports(a="passed", b="todo"), {}, "passed", ""),
        (reports(a="passed", b="passed"), BOTH, "passed", ""),
        (reports(a="passed", b="failed"), {}, "failed", "tests_failed"),
        (reports(a="passed"), BOTH, "failed", "wrong_tests"),
        (reports(a="passed", b="todo"), BOTH, "failed", "wrong_tests"),
        (reports(a="passed", b="passed", c="todo"), BOTH, "failed", "wrong_tests"),
        (TWICE, {"tests": ["works"]}, "failed", "wrong_tests"),
        (reports(a="todo"), {}, "failed", "no_tests"),
        (f"{PASS}; exit 3", {}, "failed", "exit_code"),
        (
            f"{PASS}; head -c 9M /dev/zero | tr '\\0' ' ' >>/out/report.json",
            {},
            "failed",
            "no_report",
        ),
        ("echo passed", {}, "failed", "no_report"),
        ("./no-such-program", {}, "error", "cannot_start"),
    ],
)
def test_how_a_check_ends(pod, local, run, fields, status, reason):
    ran = pod(check(run, **fields)).run(local)
    assert ending(ran) == (status, reason)
    assert ran.transcript.passed == (status == "passed")


def test_every_round_runs_even_after_a_failure_and_the_failure_is_explained(pod, local):
    first = check(f"seq 100; {reports(good='passed', bad='failed')}", name="Basics")
    run = pod(first | check(f"echo $LAUNCHPAD_ROUND; {PASS}", round=2)).run(local, round=2)
    assert [ending(run, 0), ending(run, 1)] == [("failed", "tests_failed"), ("passed", "")]
    assert run.logs[1].text == "2\n"
    lines = explain_failure(run)
    assert lines[:2] == ["Basics: some tests failed (tests_failed)", "  failed: bad"]
    assert [line.strip() for line in lines[3:]] == [str(number) for number in range(71, 101)]


def test_a_test_that_never_ran_is_named(pod, local):
    run = pod(check(reports(a="passed"), **BOTH)).run(local)
    assert explain_failure(run)[-1].endswith("missing: 'b'")


def test_an_entry_must_descend_from_the_base(pod, local):
    made = pod(check(PASS))
    git(made.repo.path, "commit", "--amend", "--message", "Another history")
    assert ending(made.run(local)) == ("error", "not_from_base")


def test_an_entry_that_deletes_the_checks_still_gets_a_transcript(pod, local):
    run = pod(check(PASS)).run(local, {f"{ROUND_1}/check.json": None})
    assert (run.transcript.harness_touched, run.transcript.result) == (True, "fail")
    assert "changes .launchpad/checks" in explain_failure(run)[0]


def test_a_tree_over_the_limit_is_a_failed_entry(pod, local, monkeypatch):
    monkeypatch.setattr(limits, "TREE_FILES", 5)
    run = pod(check(PASS)).run(local, dict.fromkeys("abcdef", ""))
    assert ending(run) == ("error", "bad_tree")
    assert "limit of 5 files" in run.logs[0].text


def test_a_bare_repository_gives_the_same_transcript(pod, local, tmp_path):
    made = pod(check(PASS))
    git(tmp_path, "clone", "--bare", made.repo.path, "bare")
    bare = Repo(tmp_path / "bare")
    run = run_gate(bare, project="pod", round=1, base=made.base, commit=made.base, runner=local)
    assert run.transcript == made.run(local).transcript


def test_files_named_in_from_base_are_the_bases(pod, local):
    listing = "grep -r . --exclude-dir=.launchpad | sort"
    base = {"tests/a": "base", "src/b.test.js": "base", "src/b.js": "base"}
    made = pod(base | check(listing, fromBase=["tests", "*.test.js"]))
    entry = {"tests/a": None, "tests/new": "entry", "src/b.test.js": "entry", "src/b.js": "entry"}
    seen = made.run(local, entry).logs[0].text.split()
    assert seen == ["src/b.js:entry", "src/b.test.js:base", "tests/a:base"]


@pytest.fixture
def break_bubblewrap(monkeypatch, tmp_path):
    def install():
        refusing = tmp_path / "bin" / "bwrap"
        refusing.parent.mkdir()
        refusing.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: denied' >&2; exit 1")
        refusing.chmod(0o755)
        monkeypatch.setenv("PATH", f"{refusing.parent}:{os.environ['PATH']}")

    return install


def test_a_bubblewrap_that_does_not_work_is_a_fault_with_its_cure(break_bubblewrap):
    break_bubblewrap()
    with pytest.raises(MachineFault, match="uid map: denied") as raised:
        open_runner("local")
    assert "sysctl" in raised.value.remedy


def test_the_gate_runs_under_ubuntus_profile_for_bubblewrap(pod, local, monkeypatch):
    """Like the profile, the stand-in marks all that descends from it, and refuses those."""
    with TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o755)
        (stand_in := Path(folder, "bwrap")).write_text(
            "#!/bin/bash\n"
            "[ $(ulimit -H -q) = 0 ] && echo 'bwrap: setting up uid map: denied' >&2 && exit 1\n"
            f'ulimit -q 0; exec {shutil.which("bwrap")} "$@"\n'
        )
        stand_in.chmod(0o755)
        monkeypatch.setenv("PATH", folder, prepend=":")
        run = pod(check(f"as-entry bwrap --version; as-entry true && {PASS}")).run(local)
    assert (ending(run), run.logs[0].text) == (
        ("passed", ""),
        "bwrap: setting up uid map: denied\n",
    )


def test_ubuntu_without_that_profile_is_told_to_load_it(break_bubblewrap, monkeypatch, tmp_path):
    break_bubblewrap()
    (switch := tmp_path / "switch").write_text("1\n")
    monkeypatch.setattr("launchpad.gate.runners.probe.APPARMOR_SWITCH", switch)
    assert "bwrap-userns-restrict" in local_sandbox_fault().remedy


def test_a_machine_without_bubblewrap_is_told_to_install_it(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "install bubblewrap" in local_sandbox_fault().remedy


def test_without_a_sandbox_only_trusted_trees_run(pod, local, break_bubblewrap, monkeypatch):
    made = pod(check(f'{FAIL}; [ "$(as-entry python3 entry.py)" = 42 ] && {PASS}'))
    sandboxed = made.run(local, {"entry.py": "print(42)"}).transcript
    trees = [made.repo.tree_id(commit) for commit in (made.base, "HEAD")]
    break_bubblewrap()
    monkeypatch.setenv("LAUNCHPAD_TRUSTED_TREES", ",".join(trees))
    assert made.run(open_runner("local")).transcript == sandboxed
    assert sandboxed.passed
    for only in trees:
        monkeypatch.setenv("LAUNCHPAD_TRUSTED_TREES", only)
        with pytest.raises(MachineFault, match="uid map"):
            made.run(open_runner("local"))


def test_trusted_trees_are_sandboxed_where_that_works(pod, local, monkeypatch):
    made = pod(check("pwd"))
    monkeypatch.setenv("LAUNCHPAD_TRUSTED_TREES", made.repo.tree_id("HEAD"))
    assert made.run(local).logs[0].text == "/work\n"


def test_a_machine_without_node_fails_no_entry(pod, local, monkeypatch, tmp_path):
    made = pod(check("node run.mjs"))
    for program in ("git", "bwrap"):
        (tmp_path / program).symlink_to(shutil.which(program))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MachineFault, match="node"):
        made.run(local)


def test_a_node_in_a_private_home_is_found_and_the_home_is_not(pod, local, monkeypatch, tmp_path):
    home = tmp_path / "home"
    version = home / ".nvm/versions/node/v99"
    for folder in ("bin", "lib/node_modules"):
        (version / folder).mkdir(parents=True)
    (version / "bin/node").write_text("#!/bin/sh\necho v99")
    (version / "bin/node").chmod(0o755)
    (home / "secret").touch()
    home.chmod(0o700)
    monkeypatch.setenv("PATH", f"{version / 'bin'}:{os.environ['PATH']}")
    run = pod(check(f"node; as-entry node; find {home} -type f")).run(local)
    assert run.logs[0].text.split() == ["v99", "v99", str(version / "bin/node")]
