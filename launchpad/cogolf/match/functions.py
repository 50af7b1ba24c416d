"""Calls functions in a sandbox, through caller.py. Each seat and the reference has its own."""

import json
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple, Self

from launchpad.cogolf.match.channel import Channel, NoAnswer, open_channel
from launchpad.cogolf.match.values import is_json, same, whole_numbers
from launchpad.cogolf.players import Program, in_work
from launchpad.errors import MachineFault
from launchpad.gate.archives import Member
from launchpad.gate.sandbox import Runner

START_SECONDS = 60
# For a batch's answers to arrive, after the time that the caller gives it.
SLACK_SECONDS = 2


class Answer(NamedTuple):
    kind: str  # value, error or timeout
    text: str
    value: Any = None

    def gives(self, expected: Any) -> bool:
        return self.kind == "value" and same(self.value, expected)


class Batch(NamedTuple):
    broken_reason: str | None
    answers: list[Answer]


LOST = Answer("error", "it stopped the program that calls it")


class Functions:
    def __init__(self, runner: Runner) -> None:
        self._runner, self._stack = runner, ExitStack()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def call(self, source: str, calls: list[Any], cpu_seconds: float, seconds: float) -> Batch:
        channel = self._listening()
        channel.send(
            {
                "source": source,
                "calls": whole_numbers(calls),
                "cpu_seconds": cpu_seconds,
                "seconds": seconds,
            }
        )
        deadline, received = time.monotonic() + seconds + SLACK_SECONDS, []
        try:
            received.append(_answer(channel.receive(deadline)))
            while received[0].kind == "value" and len(received) <= len(calls):
                received.append(_answer(channel.receive(deadline)))
        except (NoAnswer, ValueError, TypeError, RecursionError):
            received += [LOST] * (1 + len(calls) - len(received))
            self._stack.close()
            self._start()
        loading, *answers = received
        if loading.kind != "value":
            broken = Answer("error", f"broken implementation: {loading.text}")
            return Batch(loading.text, [broken] * len(calls))
        return Batch(None, answers)

    def _start(self) -> None:
        files = in_work([Member("caller.py", Path(__file__).with_name("caller.py").read_bytes())])
        program = Program(["python3", "-S", "caller.py"], files)
        self._channel = self._stack.enter_context(open_channel(self._runner, program))
        self._is_ready = False

    def _listening(self) -> Channel:
        if not self._is_ready:
            self._channel.await_start(START_SECONDS)
            try:
                self._channel.receive(time.monotonic() + START_SECONDS)
            except NoAnswer:
                raise MachineFault(
                    "sandbox_failed",
                    f"Python does not start in the runner: {self._channel.log.text()[-500:]}",
                    remedy="Cogolf needs a runner with python3, version 3.10 or later.",
                ) from None
            self._is_ready = True
        return self._channel


def _answer(line: bytes) -> Answer:
    kind, text = map(str, json.loads(line))
    if kind != "value":
        return Answer(kind, text)
    try:
        if is_json(value := json.loads(text)):
            return Answer(kind, json.dumps(value, ensure_ascii=False), value)
    except (ValueError, RecursionError):
        pass
    return Answer("error", "bad value: it is nested too deep")
