"""Each limit ends a run with its name. Every attempt here stops by itself soon after the limit."""

import os
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from launchpad import limits
from launchpad.gate.runners import limit_monitor
from launchpad.gate.turns import Turns
from tests.launchpad.gate.pods import PASS, check, ending, processes_with

MEMORY = "import time; held = b'x' * 2200 * 2**20; time.sleep(20)"
PROCESSES = """
import os, time
try:
    for _ in range(600):
        os.posix_spawn("/bin/sleep", ["MARKER", "20"], {})
except OSError:
    time.sleep(1)
    raise
"""
DISK = "import os; os.posix_fallocate(os.open('/tmp/big', os.O_CREAT | os.O_WRONLY), 0, 512 << 20); open('/tmp/more', 'wb', 0).write(b'x')"  # noqa: E501
OUTPUT = "import time\nfor _ in range(80): print('x' * 2**20)\ntime.sleep(20)"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        pytest.param(MEMORY, "memory_limit", id="memory"),
        pytest.param(PROCESSES, "process_limit", id="processes"),
        pytest.param(DISK, "disk_limit", id="disk"),
        pytest.param(OUTPUT, "output_limit", id="output"),
    ],
)
def test_a_limit_is_named_and_the_next_check_runs(pod, runner, entry, reason):
    marker = uuid.uuid4().hex
    files = check(f"as-entry python3 entry.py {marker} && {PASS}") | check(PASS, round=2)
    run = pod(files).run(runner, {"entry.py": entry.replace("MARKER", marker)}, round=2)
    assert run.logs[0].reason == reason
    assert len(run.logs[0].text.encode()) <= limits.LOG_BYTES
    assert ending(run, 1) == ("passed", "")
    assert not run.transcript.passed
    assert processes_with(marker) == []


def test_the_machines_own_threads_are_not_taken_for_a_starting_sandboxs():
    """Like bubblewrap's first process in its first moments, this one has not changed root."""
    assert limit_monitor.limit_seen_in_sample(os.getpid(), memory=1, processes=1) == ""


def test_a_check_that_times_out_runs_once_more_and_keeps_no_tests(pod, runner, monkeypatch):
    marker, starts, start = uuid.uuid4().hex, [], runner.start
    monkeypatch.setattr(runner, "start", lambda *a, **k: starts.append(a) or start(*a, **k))
    slow = check(f"{PASS}; as-entry sh -c 'sleep 60; echo {marker}'", timeoutSeconds=0.3)
    run = pod(slow).run(runner)
    assert ending(run) == ("timeout", "time_limit")
    assert run.transcript.checks[0].tests == []
    assert len(starts) == 2
    assert processes_with(marker) == []


def test_a_turn_alone_has_nothing_beside_it():
    turns, running, seen = Turns(), set(), []

    def take(number):
        alone = number % 5 == 0
        with turns.alone() if alone else turns.together():
            running.add(number)
            threading.Event().wait(0.002)
            if alone:
                seen.append(running - {number})
            running.remove(number)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(take, range(100)))
    assert seen == [set()] * 20


def test_turns_together_overlap():
    turns, both = Turns(), threading.Barrier(2, timeout=30)

    def take(_):
        with turns.together():
            return both.wait()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(take, range(2))) == [0, 1]
