import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from hotpod.race.agents.running import REAPER

# A child, and an orphan in a session of its own that ignores the polite signal.
CHILDREN = """sleep 600 & echo $! >>pids
(setsid sh -c 'trap "" TERM; echo $$ >>pids; touch ready; exec sleep 600' &)
until [ -e ready ]; do sleep 0.01; done
"""


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def living(folder):
    return [Path("/proc", pid).exists() for pid in (folder / "pids").read_text().split()]


def test_a_command_gets_exactly_the_task_and_its_output_is_kept(enter):
    entrant, task = enter(), "Add `x` and $(y), \N{ROCKET}\n\n"
    run = entrant.run("mine=cat; echo problem >&2", task)
    assert (run.ending, run.tokens, run.cost_usd) == ("finished", None, None)
    assert entrant.log == f"{task}problem\n"
    assert entrant.run("mine=true", "x" * 5_000_000).ending == "finished"


@pytest.mark.parametrize(
    ("command", "detail"),
    [
        (r"echo a; printf '\033[31mno\tkey\033[0m\377\n\n'; exit 3", "code 3. no key\ufffd"),
        ("kill -9 $$", "code 137."),
    ],
)
def test_a_crash_is_told_in_one_plain_line(enter, command, detail):
    run = enter().run(f"mine={command}")
    assert (run.ending, run.detail) == ("crashed", f"It exited with {detail}")


def test_a_hung_agent_runs_out_of_time(enter):
    run = enter().run("mine=sleep 600", timeout=0.1)
    assert (run.ending, run.detail) == ("timeout", "It did not finish in 0.1 seconds.")


def test_no_process_outlives_a_normal_end(enter):
    entrant = enter()
    entrant.does(CHILDREN)
    assert living(entrant.copy.path) == [False, False]


def test_a_stop_ends_every_process_and_the_log_was_live(enter):
    entrant = enter()
    with ThreadPoolExecutor() as pool:
        run = pool.submit(entrant.run, f"mine=echo $$; {CHILDREN} sleep 600")
        wait_for((entrant.copy.path / "ready").exists)
        assert living(entrant.copy.path) == [True, True]
        assert os.getsid(int(entrant.log)) != os.getsid(0)  # So Ctrl-C does not reach it.
        entrant.stop.set()
        assert run.result().ending == "stopped"
    assert living(entrant.copy.path) == [False, False]


def test_no_process_outlives_a_killed_race(tmp_path):
    reading, writing = os.pipe()
    race = subprocess.Popen(["sleep", "600"], pass_fds=[writing])
    command = [sys.executable, REAPER, str(reading), "sh", "-c", f"{CHILDREN} sleep 600"]
    with race, subprocess.Popen(command, pass_fds=[reading], cwd=tmp_path):
        os.close(reading)
        os.close(writing)
        wait_for((tmp_path / "ready").exists)
        race.kill()
    assert living(tmp_path) == [False, False]


def test_the_environment_has_the_users_keys_and_no_way_to_the_checkout(
    enter, checkout, monkeypatch
):
    entrant = enter()
    for name in ("PWD", "OLDPWD", "VIRTUAL_ENV", "PYTHONPATH", "PATH"):
        monkeypatch.setenv(name, f"{checkout}/.venv", prepend=":" if "PATH" in name else None)
    for name in ("GIT_DIR", "HOTPOD_SECRET", "LAUNCHPAD_KEY", "DJANGO_X"):
        monkeypatch.setenv(name, "private-value")
    monkeypatch.setenv("GITHUB_WORKSPACE", f"{checkout}/")
    monkeypatch.setenv("DIRENV_DIR", f"-{checkout}")
    monkeypatch.setenv("MODEL_KEY", "wanted")
    said = entrant.does("env | grep -v ^PYTEST_CURRENT_TEST")
    assert "MODEL_KEY=wanted\n" in said
    assert "private-value" not in said
    assert str(checkout) not in said


def test_an_untracked_script_runs_and_is_no_part_of_the_change(enter, checkout):
    (checkout / "tools").mkdir()
    (checkout / "tools/agent.sh").write_text("#!/bin/sh\ncat >new; git add -A; git commit -qm x")
    (checkout / "tools/agent.sh").chmod(0o755)
    entrant = enter()
    entrant.does("./tools/agent.sh")
    assert entrant.changes() == {"new": "A"}
    assert not (checkout / "new").exists()
