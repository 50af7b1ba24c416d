"""The queues of jobs, and how many threads work on each."""

from enum import StrEnum


class Queue(StrEnum):
    ROUNDS = "rounds"
    GATE = "gate"  # Runs other people's code for minutes, so it must never delay a reveal.


THREADS = {Queue.ROUNDS: 4, Queue.GATE: 1}
