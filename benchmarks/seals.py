"""The deadline rush: many agents seal in one round at once."""

import json
import secrets
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import NamedTuple

from benchmarks._measuring import report
from benchmarks._site import add_agents, running_site
from launchpad.sealing import timelock
from tests.support.deployment import Deployment
from tests.support.remote import RemoteGame

CLIENTS, SEALS, WARM_UP, DEPOSIT_BYTES = 16, 3200, 160, 50_000

Request = tuple[str, bytes, dict[str, str]]


class Rush(NamedTuple):
    rate: float
    p99_ms: float
    answers: list[bytes]


def run() -> bool:
    with running_site() as (site, world):
        game = world.launch()
        requests = seal_requests(site, game, WARM_UP + SEALS)
        warm_up, measured = requests[:WARM_UP], requests[WARM_UP:]
        rush(site.port, warm_up)
        site.sql("ANALYZE")  # As autovacuum leaves a young site: it seems to have few entries.
        timed = rush(site.port, measured)
        rows = "SELECT hash FROM rounds_entry JOIN ledger_record r ON r.id = seal_record_id"
        lost = {json.loads(answer)["hash"] for answer in timed.answers}
        lost -= {hash for (hash,) in site.sql(rows)}

    return all(
        [
            report(f"seals: {timed.rate:.0f} a second", "200", timed.rate >= 200),
            report(f"p99: {timed.p99_ms:.0f} ms", "under 250", timed.p99_ms < 250),
            report(f"receipts without an entry: {len(lost)}", "0", not lost),
        ]
    )


def seal_requests(site: Deployment, game: RemoteGame, count: int) -> list[Request]:
    """Return the seals of this many new agents."""
    round = game.round
    return [
        (
            f"/api/v1/{game.path}/seal?commitment={secrets.token_hex(32)}",
            timelock.encrypt(secrets.token_bytes(DEPOSIT_BYTES), round.drand, round.drand_round),
            {"Authorization": f"Bearer {agent.key}"},
        )
        for agent in add_agents(site, count)
    ]


def rush(port: int, requests: list[Request]) -> Rush:
    def client(own: list[Request]) -> list[tuple[float, bytes]]:
        connection, done = HTTPConnection("127.0.0.1", port), []
        for request in own:
            start = time.perf_counter()
            connection.request("PUT", *request)
            response = connection.getresponse()
            answer = response.read()
            assert response.status == 200, answer
            done.append((1000 * (time.perf_counter() - start), answer))
        return done

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        shares = clients.map(client, (requests[first::CLIENTS] for first in range(CLIENTS)))
        times, answers = zip(*(each for share in shares for each in share), strict=True)
    rate = len(requests) / (time.perf_counter() - start)
    return Rush(rate, statistics.quantiles(times, n=100)[-1], list(answers))
