"""Group commit: requests that wait for the same chain are written in one transaction."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from ledger.locking import LockedChain, lock_chain

Request = TypeVar("Request")
Result = TypeVar("Result")

GATHER_SECONDS = 0.015  # A transaction costs as much as several requests, so a rush waits for more.


class WriteBatcher(Generic[Request, Result]):
    """Lets the first waiting thread write the requests of all the threads that wait with it.

    `write` takes a batch of requests, and returns a result or an exception for each.
    """

    def __init__(
        self, write: Callable[[LockedChain, list[Request]], Sequence[Result | Exception]]
    ) -> None:
        self._write = write
        self._condition = threading.Condition()
        self._waiting: dict[Hashable, dict[Future[Result], Request]] = defaultdict(dict)
        self._writing: set[Hashable] = set()
        self._in_a_rush = False

    def submit(self, chain_name: str, subject: Hashable, request: Request) -> Result:
        """Return the request's result once it is committed. A batch has only one subject."""
        queue, future = (chain_name, subject), Future[Result]()
        with self._condition:
            self._waiting[queue][future] = request
            self._condition.wait_for(lambda: future.done() or queue not in self._writing)
            if future.done():
                return future.result()
            self._writing.add(queue)
        try:
            if self._in_a_rush:
                time.sleep(GATHER_SECONDS)
            self._write_batch(chain_name, queue)
        finally:
            with self._condition:
                self._writing.remove(queue)
                self._condition.notify_all()
        return future.result()

    def _write_batch(self, chain_name: str, queue: Hashable) -> None:
        batch: dict[Future[Result], Request] = {}
        results: Sequence[Result | BaseException]
        try:
            with lock_chain(chain_name) as chain:
                # Taken under the lock, since most requests arrive during the wait for it.
                batch = self._take_batch(queue)
                results = self._write(chain, list(batch.values()))
        except BaseException as fault:  # No thread may be left waiting.
            batch = batch or self._take_batch(queue)
            results = [fault] * len(batch)
        self._in_a_rush = len(batch) > 1
        for future, result in zip(batch, results, strict=True):
            if isinstance(result, BaseException):
                future.set_exception(result)
            else:
                future.set_result(result)

    def _take_batch(self, queue: Hashable) -> dict[Future[Result], Request]:
        with self._condition:
            return self._waiting.pop(queue)
