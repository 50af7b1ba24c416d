"""What the gate adds to a trivial check, in each runner."""

import json
import os
import statistics
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._measuring import once_ms
from launchpad.gate.checks import check_path
from launchpad.gate.run import run_gate
from launchpad.gate.runners import open_runner
from launchpad.gate.transcript import LOCAL
from launchpad.git.repo import Repo
from tests.support import docker
from tests.support.git import commit, make_repo

RUNS = 31
LOCAL_TARGET_MS = 150
CONTAINER_TARGET_RATIO = 1.5
CHECK = """echo '{"tests": [{"name": "a", "status": "passed"}]}' >$LAUNCHPAD_GATE_OUT"""


def run() -> bool:
    with TemporaryDirectory() as folder:
        repo = make_repo(Path(folder), {check_path(1): json.dumps({"run": CHECK})})
        base, entry = repo.resolve("HEAD"), commit(repo.path, {"entry.txt": "An entry"})
        gate = partial(_gate, repo, base, entry)
        return all([_local(gate), _container(gate)])


def _gate(repo: Repo, base: str, entry: str, runner: str) -> None:
    ran = run_gate(repo, project="p", round=1, base=base, commit=entry, runner=open_runner(runner))
    assert ran.transcript.passed


def _local(gate: Callable[[str], None]) -> bool:
    environment = {"LAUNCHPAD_GATE_OUT": os.devnull}
    plain = partial(subprocess.run, ["/bin/sh", "-c", CHECK], env=environment, check=True)
    gated, bare = _medians(partial(gate, LOCAL), plain)
    print(
        f"local runner: {gated:.0f} ms, bare check {bare:.0f} ms:"
        f" adds {gated - bare:.0f} ms (target {LOCAL_TARGET_MS})"
    )
    return gated - bare <= LOCAL_TARGET_MS


def _container(gate: Callable[[str], None]) -> bool:
    if not os.environ.get("HOTPOD_TEST_DOCKER"):
        print("container runner: not measured, since the private engine needs root")
        return True
    image = docker.runner_image()
    os.environ["DOCKER_HOST"] = docker.engine_address()
    options = ["--rm", "--network=none", f"--env=LAUNCHPAD_GATE_OUT={os.devnull}"]
    command = ["docker", f"--host={docker.engine_address()}", "run", *options, image]
    plain = partial(subprocess.run, [*command, "/bin/sh", "-c", CHECK], check=True)
    gated, bare = _medians(partial(gate, image), plain)
    print(
        f"container runner: {gated:.0f} ms, bare docker run {bare:.0f} ms:"
        f" {gated / bare:.2f} times (target {CONTAINER_TARGET_RATIO})"
    )
    return gated / bare <= CONTAINER_TARGET_RATIO


def _medians(*actions: Callable[[], object]) -> list[float]:
    """Return each action's median in milliseconds. They take turns, to share any load."""
    turns = [[once_ms(action) for action in actions] for _ in range(1 + RUNS)]
    return [statistics.median(times) for times in zip(*turns[1:], strict=True)]
