"""The time from drand's beacon until every entry is revealed, on the built-in forge."""

import re
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks._measuring import report
from benchmarks._site import add_agents, running_site

# isort: split
from rounds.models import Entry
from tests.support.deployment import Deployment
from tests.support.game import Game
from tests.support.git import git
from tests.support.remote import RemoteWorld


def run() -> bool:
    with running_site() as (site, world):
        few_seconds, few_mib = _reveal(site, world, 100)
        seconds, mib = _reveal(site, world, 1000)
    return all(
        [
            report(f"1,000 entries: {seconds:.1f} s", "30", seconds <= 30),
            report(f"100 entries: {few_seconds:.1f} s", "linear", seconds <= 12 * few_seconds),
            report(f"worker's peak: {few_mib} MiB, then {mib} MiB", "flat", mib <= 1.2 * few_mib),
        ]
    )


def _reveal(site: Deployment, world: RemoteWorld, count: int) -> tuple[float, int]:
    game = Game(world, world.launch(f"quiz-{count}").slug, 1)
    checkout, works = game.checkout(), []
    for agent in add_agents(site, count):
        git(checkout.path, "reset", "--hard", game.round.base)
        works.append((agent, game.work(agent, checkout=checkout)))
    deadline = datetime.now(UTC) + timedelta(seconds=5 + count / 25)
    game.act("schedule", build_deadline=deadline.isoformat(), reason="A benchmark.").ok()
    for agent, work in works:
        game.send_seal(agent, work, game.lock(work.opening.encode())).ok()

    entries = Entry.objects.filter(round=game.round)
    while game.phase in ("building", "revealing"):
        time.sleep(1)
    assert entries.revealed().count() == count
    last = max(entries.values_list("revealed_at", flat=True))
    return (last - game.deadlines.build).total_seconds(), _peak_mib(site.processes["worker"].pid)


def _peak_mib(command: int) -> int:
    [celery] = Path(f"/proc/{command}/task/{command}/children").read_text().split()
    [kib] = re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{celery}/status").read_text())
    return int(kib) // 1024
