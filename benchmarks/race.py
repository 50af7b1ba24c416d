"""`hotpod race` with three agents on a 10 MB history, less the agents' and the checks' own time."""

import json
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks._measuring import median_ms, report
from hotpod.config.processes import HOTPOD
from tests.launchpad.adopting.projects import SUMS
from tests.launchpad.gate.registry import PYTEST, Registry
from tests.support.git import commit, make_repo

RUNS, AGENTS, TARGET_SECONDS = 5, 3, 10
COMMITS, BYTES_PER_COMMIT = 100, 100_000
# The suite must run once on the base and once on each entry. Every further run counts as Hotpod's.
NEEDED_RUNS = 1 + AGENTS


def run() -> bool:
    with (
        TemporaryDirectory() as scratch,
        Registry(socket.create_server(("127.0.0.1", 0))) as registry,
    ):
        registry.real_python("uv", *PYTEST)
        os.environ |= {"LAUNCHPAD_HOME": scratch, "PIP_INDEX_URL": f"{registry.url}/simple"}
        make_repo(folder := Path(scratch, "sums"), SUMS)
        noise = random.Random(1)
        for _ in range(COMMITS):
            commit(folder, {"noise.txt": noise.randbytes(BYTES_PER_COMMIT).hex()})
        own = [sys.executable, "-B", "-m", "pytest", "-p", "no:cacheprovider"]
        plain = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        suite = median_ms(
            lambda: subprocess.run(own, cwd=folder, env=plain, check=True, capture_output=True), 3
        )
        # The first race fills the cache of dependencies, and makes the site.
        _, *turns = (_race(folder, Path(scratch, "races")) for _ in range(1 + RUNS))
    added = statistics.median(turns) - NEEDED_RUNS * suite / 1000
    return report(f"Hotpod adds {added:.1f} s", f"{TARGET_SECONDS} s", added < TARGET_SECONDS)


def _race(folder: Path, data: Path) -> float:
    """Return the seconds that a race takes, less those of its slowest agent."""
    agents = [f"--agent=agent-{n}=echo 'N = {n}' >> sums.py" for n in range(AGENTS)]
    command = [*HOTPOD, "race", "Add N.", *agents, f"--data={data}", "--json"]
    began = time.perf_counter()
    printed = subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout
    seconds, entries = time.perf_counter() - began, json.loads(printed)["entries"]
    assert [entry["result"] for entry in entries] == ["pass"] * AGENTS
    return seconds - float(max(entry["seconds"] for entry in entries))
