"""The points page and API, on the first request after points are paid."""

import random
import statistics

from benchmarks._measuring import once_ms, report
from benchmarks._site import add_agents, running_site
from launchpad.protocol.records import RoundListed

# isort: split
from points.models import Role
from points.settlement import pay
from rounds.locking import lock_round
from rounds.models import Round
from tests.support.remote import http

TARGETS_MS = {1_000: 30, 10_000: 100}
RUNS = 21


def run() -> bool:
    met, chance, names = [], random.Random(0), list[str]()
    with running_site() as (site, world):
        world.launch()
        rounds = list(Round.objects.all())
        for agents, target in TARGETS_MS.items():
            new = [agent.name for agent in add_agents(site, agents - len(names))]
            names += new
            for round, role in zip(rounds, Role, strict=True):
                _pay(round, role, {name: chance.randint(1, 10**6) for name in new})
            site.sql("ANALYZE")  # As autovacuum would have, on a site that grew over time.
            for path in ("/points", "/api/v1/points"):
                times = []
                for _ in range(RUNS):
                    _pay(rounds[0], Role.ENTRY, dict.fromkeys(chance.sample(names, 3), 9), "More.")
                    times.append(
                        once_ms(lambda url=site.url + path: http.get(url).raise_for_status())
                    )
                took = statistics.median(times)
                figure = f"{path}, {agents:,} agents: {took:.0f} ms"
                met.append(report(figure, f"under {target}", took < target))
    return all(met)


def _pay(round: Round, role: Role, points: dict[str, int], reason: str = "") -> None:
    with lock_round(round) as chain:
        pay(
            round,
            role,
            points,
            chain.record(RoundListed(round=round.number, market="benchmark")),
            reason,
        )
