"""What counts as a check's memory, and that its limits hold while `launchpad` is stopped."""

import os
import signal
import subprocess
import sys
import uuid
from contextlib import contextmanager

import pytest

from launchpad.gate.runners import container as container_module
from launchpad.gate.runners import control_group, local_process
from launchpad.gate.runners import local as local_module
from launchpad.limits import MIB
from tests.launchpad.gate.pods import PASS, check, ending, processes_with, wait_until

LIMIT = 256 * MIB  # An eighth of the real one, as are the amounts below.
FORKED = """
import os, time
held = b"x" * (40 << 20)
workers = [os.fork() or time.sleep(0.5) or os._exit(0) for _ in range(8)]
assert not any(os.waitpid(worker, 0)[1] for worker in workers)
"""
SHARED = """
import mmap, time
held = mmap.mmap(-1, 384 << 20)
held[::4096] = bytes(384 << 8)
time.sleep(20)
"""
GATE = """
import sys
from launchpad.cli.main import run
from launchpad.gate.runners import control_group, local, local_process
local.MEMORY_BYTES = local_process.MEMORY_BYTES = {limit}
if {sampled}:
    control_group._home = lambda: None
sys.exit(run(sys.argv[1:]))
"""
IN_A_CONTAINER = pytest.param("container", marks=pytest.mark.slow)


@pytest.fixture(params=["kernel", "sampled", IN_A_CONTAINER])
def keeper(request, monkeypatch):
    """What holds the sandbox to its memory."""
    for module in (local_module, local_process, container_module):
        monkeypatch.setattr(module, "MEMORY_BYTES", LIMIT)
    if request.param == "sampled":
        monkeypatch.setattr(control_group, "_home", lambda: None)
    with control_group.memory_group(LIMIT) as group:
        if request.param == "kernel" and not group:
            pytest.skip("this user cannot make a control group here")
    return request.param


@pytest.fixture
def runner(request, keeper):
    return request.getfixturevalue("container" if keeper == "container" else "local")


@pytest.mark.parametrize("keeper", ["kernel", "sampled"], indirect=True)
def test_memory_that_workers_share_counts_once(pod, runner):
    run = pod(check(f"as-entry python3 entry.py && {PASS}")).run(runner, {"entry.py": FORKED})
    assert ending(run) == ("passed", "")


@pytest.mark.parametrize("keeper", ["kernel", "sampled"], indirect=True)
def test_a_shared_mapping_counts(pod, runner):
    run = pod(check(f"as-entry python3 entry.py && {PASS}")).run(runner, {"entry.py": SHARED})
    assert ending(run) == ("error", "memory_limit")


@pytest.mark.parametrize("keeper", ["kernel", IN_A_CONTAINER], indirect=True)
def test_the_files_that_a_check_is_given_do_not_count(pod, runner):
    made = pod(check(f"as-entry python3 -c 'held = b\"x\" * (200 << 20)' && {PASS}"))
    run = made.run(runner, {f"large-{number}": bytes(10 * MIB) for number in range(8)})
    assert ending(run) == ("passed", "")


@pytest.mark.parametrize("keeper", ["kernel"], indirect=True)
def test_the_files_that_it_writes_do(pod, runner):
    run = pod(check(f"as-entry head -c 300M /dev/zero >large && {PASS}")).run(runner)
    assert run.logs[0].reason == "memory_limit"


@contextmanager
def stopped_gate(made, runner, keeper, marker):
    """Start `launchpad gate`, and stop it as Ctrl-Z does once the entry runs."""
    program = GATE.format(limit=LIMIT, sampled=keeper == "sampled")
    flags = ["--base=HEAD", "--project=pod", "--round=1", f"--runner={runner.name}"]
    command = [sys.executable, "-c", program, "gate", f"--repo={made.repo.path}", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, process_group=0) as gate:
        wait_until(lambda: processes_with(marker))
        os.killpg(gate.pid, signal.SIGSTOP)
        try:
            yield gate
        finally:
            os.killpg(gate.pid, signal.SIGCONT)
        gate.said = gate.stdout.read().decode()


@pytest.mark.slow
@pytest.mark.parametrize("keeper", ["kernel", "sampled"], indirect=True)
def test_stopping_launchpad_does_not_lift_the_memory_limit(pod, runner, keeper):
    marker = uuid.uuid4().hex
    files = {"entry.sh": f"sh -c 'sleep 0.5; python3 entry.py; : {marker}'", "entry.py": SHARED}
    made = pod(check(f"as-entry sh entry.sh && {PASS}") | files)
    with stopped_gate(made, runner, keeper, marker) as gate:
        wait_until(lambda: not processes_with(marker))
    assert "memory_limit" in gate.said


@pytest.mark.slow
@pytest.mark.parametrize("keeper", ["sampled", IN_A_CONTAINER], indirect=True)
def test_stopping_launchpad_does_not_lift_the_time_limit(pod, runner, keeper):
    marker = uuid.uuid4().hex
    files = {"entry.sh": f"sh -c 'sleep 100; : {marker}'"}
    made = pod(check(f"as-entry sh entry.sh && {PASS}", timeoutSeconds=1) | files)
    with stopped_gate(made, runner, keeper, marker) as gate:
        wait_until(lambda: not processes_with(marker))
    assert "time_limit" in gate.said


@pytest.mark.parametrize("keeper", ["kernel"], indirect=True)
def test_a_gate_that_is_killed_leaves_no_control_group(pod, runner, keeper, tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    marker = uuid.uuid4().hex
    made = pod(check("as-entry sh entry.sh") | {"entry.sh": f"sh -c 'sleep 100; : {marker}'"})
    with stopped_gate(made, runner, keeper, marker) as gate:
        [group] = control_group._home().glob(f"launchpad-{gate.pid}-*")
        gate.kill()
    wait_until(lambda: not group.exists())
