"""A program that this machine lacks gives no run, and no entry can pretend that it does."""

import json
import os
import platform
import shutil
from pathlib import Path

import pytest

from launchpad.errors import MachineFault
from launchpad.gate.programs import programs_here
from launchpad.gate.runners import local as local_runner
from launchpad.gate.runners.toolchains import find_toolchain
from launchpad.gate.trial import try_checks
from tests.launchpad.gate.pods import FAIL, PASS, ROUND_1, check, ending
from tests.support.machine import unavailable

pytestmark = pytest.mark.rule("4.6")
WORK = {"work.txt": "done"}
FAKES = "echo 'sh: 1: absent: not found'; echo 'linker `cc` not found'; absent; cc; exit 127"


def suite(run, *, asked=False, **environment):
    steps, names = [{"name": "test", "run": run}], ["step: test"]
    file = {"steps": steps, "environment": environment} | ({"tests": names} if asked else {})
    return {
        f"{ROUND_1}/check.json": json.dumps(file),
        f"{ROUND_1}/passing.json": json.dumps({"tests": [] if asked else names}),
    }


@pytest.fixture
def without(monkeypatch, tmp_path, local):
    """Take programs off this machine, by giving it and its sandboxes a PATH that lacks them."""

    def remove(*names):
        (folder := tmp_path / "bin").mkdir()
        found = {p.name: p for each in ("/usr/sbin", "/usr/bin") for p in Path(each).iterdir()}
        for name in found.keys() - set(names):
            (folder / name).symlink_to(found[name])
        monkeypatch.setenv("PLAYWRIGHT_BROWSERS_PATH", str(folder))  # Sandboxes are shown this.
        monkeypatch.setattr(local_runner, "PATH", f"/machine/bin:{folder}")
        kept = [d for d in os.get_exec_path() if not any(Path(d, n).exists() for n in names)]
        monkeypatch.setenv("PATH", os.pathsep.join([*kept, str(folder)]))
        find_toolchain.cache_clear()

    return remove


@pytest.mark.parametrize(
    ("program", "files"),
    [
        ("absent", check("absent run.rb")),
        ("absent", check("cd . && LEVEL=1 env absent")),
        ("absent", check(f"as-entry absent && {PASS} || {FAIL}")),
        ("absent", check(f"bash {ROUND_1}/run.sh") | {f"{ROUND_1}/run.sh": f"absent || {FAIL}"}),
        ("make", check("python3 -c 'import subprocess; subprocess.run([\"make\"])'")),
        ("make", suite("sh test.sh") | {"test.sh": "make test"}),
        ("make", suite("make test", asked=True)),
        ("absent", suite("true && absent")),
        ("node", suite("node --test")),
        ("npm", suite("npm test", node={"manager": "npm"})),
        ("go", suite("go test", go={})),
        ("cargo", suite("cargo test", rust={})),
        ("python3", suite("pytest", python={"versions": "==2.1"})),
    ],
)
def test_a_missing_program_is_the_machines_fault(pod, local, without, program, files):
    without("make", "node", "npm", "go", "cargo", "rustc")
    with pytest.raises(MachineFault, match=program) as fault:
        pod(files).run(local, WORK)
    assert fault.value.code == "program_missing"


@pytest.mark.slow
def test_so_is_a_missing_compiler_that_a_build_needs(pod, local, without):
    if not shutil.which("cargo"):
        unavailable("needs cargo")
    crate = {"Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"', "src/main.rs": "fn main(){}"}
    made = pod(suite("cargo build", rust={}) | crate)
    assert made.run(local, WORK).transcript.passed
    without("cc")
    with pytest.raises(MachineFault, match="needs cc,"):
        made.run(local)


@pytest.mark.parametrize(
    "files",
    [
        check(f"as-entry sh entry.sh && {PASS} || {FAIL}"),
        check(f"as-entry sh entry.sh && {PASS}"),
        check(f"PATH=$PATH:/work/bin; as-entry absent && {PASS} || {FAIL}"),
        check("cat absent && python3 -c 'open(\"absent\")'"),
        suite("sh entry.sh"),
        suite("absent --self-test", asked=True),
    ],
)
def test_an_entry_cannot_pretend_that_a_program_is_missing(pod, local, without, files):
    without("cc")
    made = pod(files | {"entry.sh": "true"})
    assert not made.run(local, {"entry.sh": FAKES}).transcript.passed


def test_nor_can_it_ask_for_an_installer_that_is_missing(pod, local, without):
    without("node", "npm")
    package = {"version": "1.0.0", "integrity": "sha512-" + "A" * 86 + "=="}
    needs = {"dependencies": {"a": "1.0.0"}}
    lock = {"lockfileVersion": 3, "packages": {"": needs, "node_modules/a": package}}
    entry = {"package.json": json.dumps(needs), "package-lock.json": json.dumps(lock)}
    run = pod(check(PASS)).run(local, entry)
    assert ending(run) == ("error", "bad_dependencies")
    assert "uses this machine's npm" in run.logs[0].text


def test_a_check_that_passes_without_the_program_still_passes(pod, local):
    assert pod(check(f"absent; {PASS}")).run(local, WORK).transcript.passed


def test_what_an_image_lacks_it_lacks_for_everyone(pod, container):
    assert ending(pod(check("absent")).run(container, WORK)) == ("error", "cannot_start")


def test_a_trial_takes_it_for_a_fault_of_the_check(pod, local):
    made = pod(check("absent"))
    [problem] = try_checks(made.repo, base=made.base, round=1, runner=local).problems
    assert "absent: not found" in problem


def test_only_the_programs_that_the_checks_use_are_stated(pod, local, says_node):
    def stated(files):
        made = pod(files)
        return programs_here(made.repo, round=1, base=made.base, commit=made.base)

    python = {"python3": platform.python_version()}
    assert stated(check("sh run.sh") | {f"{ROUND_1}/run.sh": "as-entry python x.py"}) == python
    assert stated(check("npm test && git log")) == {"node": says_node, "git": "present"}
    assert stated(suite("tox", python={})).keys() - {"cc", "c++"} == python.keys()


@pytest.fixture
def says_node(pod, local):
    return pod(check("node -p process.versions.node")).run(local).logs[0].text.strip()
