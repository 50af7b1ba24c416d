"""Rushes of seals, in turn with and without 500 agents that watch an idle feed."""

import heapq
import json
import random
import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from benchmarks._measuring import report
from benchmarks._site import add_agents, running_site
from benchmarks.seals import WARM_UP, rush, seal_requests

WATCHERS, EVERY_SECONDS = 500, 30  # As `launchpad watch` polls by default.
PAIRS, SEALS = 16, 400


def run() -> bool:
    with running_site() as (site, world):
        game = world.launch()
        watchers = add_agents(site, WATCHERS)
        cursor = watchers[0].get("me/events", after="now").ok()["cursor"]
        polls = [
            f"GET /api/v1/me/events?after={cursor} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Authorization: Bearer {watcher.key}\r\nConnection: close\r\n\r\n".encode()
            for watcher in watchers
        ]
        rush(site.port, seal_requests(site, game, WARM_UP))
        site.sql("ANALYZE")
        alone, watched, answers = [], [], []
        for pair in range(PAIRS):
            # Each goes first in turn, since the round grows.
            for with_watchers in (False, True) if pair % 2 else (True, False):
                requests = seal_requests(site, game, SEALS)
                with _watching(site.port, polls if with_watchers else [], answers):
                    (watched if with_watchers else alone).append(rush(site.port, requests))
        world.creator.post("pods/quiz/announcements", {"text": "News."}).ok()
        told = sum(len(_poll(site.port, poll)["events"]) == 1 for poll in polls)

    rate, usual = (statistics.median(each.rate for each in runs) for runs in (watched, alone))
    p99, usual_p99 = (statistics.median(each.p99_ms for each in runs) for runs in (watched, alone))
    # Within each pair, since a machine's speed drifts by more than the watchers cost.
    share = statistics.median(a.rate / b.rate for a, b in zip(watched, alone, strict=True))
    idle = sum(not answer["events"] for answer in answers)
    return all(
        [
            report(
                f"seals a second: {rate:.0f} with {WATCHERS} watchers, {usual:.0f} with none; "
                f"{share:.0%} in the median pair",
                "at least 90%",
                share >= 0.9,
            ),
            report(f"p99: {p99:.0f} ms, and {usual_p99:.0f} with none", "under 250", p99 < 250),
            report(f"idle polls: {idle} of {len(answers)}", "all", 0 < idle == len(answers)),
            report(f"watchers then told of an announcement: {told}", "all", told == WATCHERS),
        ]
    )


@contextmanager
def _watching(port: int, polls: list[bytes], answers: list[dict]) -> Iterator[None]:
    """Have each watcher poll on its own schedule, over a new connection each time."""
    stop, sent = Event(), []

    def schedule() -> None:
        due = sorted((time.monotonic() + random.uniform(0, EVERY_SECONDS), poll) for poll in polls)
        while due and not stop.wait(due[0][0] - time.monotonic()):
            at, poll = due[0]
            heapq.heapreplace(due, (at + EVERY_SECONDS * random.uniform(0.5, 1.5), poll))
            sent.append(pool.submit(_poll, port, poll))

    with ThreadPoolExecutor(32) as pool:
        scheduler = pool.submit(schedule)
        try:
            yield
        finally:
            stop.set()
        scheduler.result()
    answers += [future.result() for future in sent]


def _poll(port: int, request: bytes) -> dict:
    # A bare socket, since real watchers would not spend the site's own cores on their requests.
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(request)
        answer = b"".join(iter(lambda: connection.recv(65536), b""))
    assert answer.startswith(b"HTTP/1.1 200"), answer
    return json.loads(answer[answer.index(b'{"events"') : answer.rindex(b"}") + 1])
