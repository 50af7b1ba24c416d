"""`launchpad gate` on a new commit of an adopted project, against the project's own test command.

Set POD to an adopted checkout, and OWN_COMMAND to its test command, to measure a real project.
"""

import os
import shutil
import socket
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._measuring import once_ms, report
from tests.launchpad.adopting.projects import PACKAGE
from tests.launchpad.gate.registry import HATCHLING, PYTEST, Registry
from tests.support.git import commit, git, make_repo

RUNS = 5
TARGET_RATIO, TARGET_EXTRA_SECONDS = 1.25, 1
FILES, TESTS_PER_FILE = 40, 50
TESTS = f"""import pytest, sums
@pytest.mark.parametrize("n", range({TESTS_PER_FILE}))
def test_total(n):
    assert sums.total(50_000 + n) == (50_000 + n) * (49_999 + n) // 2
"""


def run() -> bool:
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, "pod")
        os.environ["LAUNCHPAD_HOME"] = scratch
        if pod := os.environ.get("POD"):
            shutil.copytree(pod, folder, symlinks=True)
            return _compare(folder, os.environ["OWN_COMMAND"])
        with Registry(socket.create_server(("127.0.0.1", 0))) as registry:
            os.environ["PIP_INDEX_URL"] = f"{registry.url}/simple"
            registry.real_python("uv", *PYTEST, *HATCHLING)
            files = {f"tests/test_{n}.py": TESTS for n in range(FILES)}
            source = {"sums.py": "def total(n):\n    return sum(range(n))\n"}
            make_repo(folder, files | source | {"pyproject.toml": PACKAGE})
            _quietly(folder, "launchpad pod init --runner local")
            commit(folder, {".gitignore": "__pycache__\n"})
            return _compare(folder, f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {sys.executable} -m pytest")


def _compare(folder: Path, own_command: str) -> bool:
    base = git(folder, "rev-parse", "HEAD")
    gate = f"launchpad gate --repo . --base {base} --project p --round 1 --runner local"
    turns = []
    for turn in range(1 + RUNS):  # The first turn fills the caches.
        commit(folder, {"entry.txt": f"{turn}\n"})
        turns.append([once_ms(partial(_quietly, folder, each)) for each in (gate, own_command)])
    gated, own = (statistics.median(times) / 1000 for times in zip(*turns[1:], strict=True))
    target = TARGET_RATIO * own + TARGET_EXTRA_SECONDS
    figure = f"warm gate {gated:.1f} s, own command {own:.1f} s"
    return report(figure, f"{target:.1f} s", gated <= target)


def _quietly(folder: Path, command: str) -> None:
    subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
