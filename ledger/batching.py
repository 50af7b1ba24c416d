"""Writes that wait for the same chain, made in one transaction by whichever thread is first."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from ledger.locking import LockedChain, lock_chain

Wish = TypeVar("Wish")
Result = TypeVar("Result")


class Convoy(Generic[Wish, Result]):
    def __init__(
        self, write: Callable[[LockedChain, list[Wish]], Sequence[Result | Exception]]
    ) -> None:
        """`write` gives each wish its result or its refusal."""
        self._write = write
        self._change = threading.Condition()
        self._waiting: dict[Hashable, dict[Future[Result], Wish]] = defaultdict(dict)
        self._under_way: set[Hashable] = set()

    def join(self, chain_name: str, subject: Hashable, wish: Wish) -> Result:
        """Returns once the write is committed. Only wishes about one subject share a write."""
        queue, outcome = (chain_name, subject), Future[Result]()
        with self._change:
            self._waiting[queue][outcome] = wish
            self._change.wait_for(lambda: outcome.done() or queue not in self._under_way)
            if outcome.done():
                return outcome.result()
            self._under_way.add(queue)
        try:
            self._lead(chain_name, queue)
        finally:
            with self._change:
                self._under_way.remove(queue)
                self._change.notify_all()
        return outcome.result()

    def _lead(self, chain_name: str, queue: Hashable) -> None:
        aboard: dict[Future[Result], Wish] = {}
        results: Sequence[Result | BaseException]
        try:
            with lock_chain(chain_name) as chain:
                aboard = self._board(queue)  # Only now: most come while the lock is waited for.
                results = self._write(chain, list(aboard.values()))
        except BaseException as fault:  # Nobody may be left waiting.
            aboard = aboard or self._board(queue)
            results = [fault] * len(aboard)
        for outcome, result in zip(aboard, results, strict=True):
            if isinstance(result, BaseException):
                outcome.set_exception(result)
            else:
                outcome.set_result(result)

    def _board(self, queue: Hashable) -> dict[Future[Result], Wish]:
        with self._change:
            return self._waiting.pop(queue)
