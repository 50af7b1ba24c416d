from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from django.db import OperationalError, connection

from ledger.batching import WriteBatcher
from ledger.locking import lock_chain
from ledger.models import Record
from tests.ledger.notes import Note
from tests.support.deployment import eventually

pytestmark = pytest.mark.usefixtures("transactional_db")


def behind_the_lock(write, requests, subject_of=lambda request: "round"):
    """The outcomes of requests that arrive while the chain is locked, and each batch."""
    batches = []

    def recorded(chain, batch):
        batches.append(sorted(batch))
        chain.record(Note())
        return write(batch)

    batcher = WriteBatcher(recorded)

    def submit(request):
        try:
            return batcher.submit("pod/quiz", subject_of(request), request)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(requests)) as threads, lock_chain("pod/quiz"):
        outcomes = [threads.submit(submit, request) for request in requests]
        eventually(
            lambda: sum(map(len, list(batcher._waiting.values()))) == len(requests), "all to wait"
        )
    return outcomes, sorted(batches)


def batches_committed():
    return Record.objects.filter(kind=Note.kind).count()


def test_those_that_wait_share_a_write_and_each_gets_its_own_answer():
    def halves(batch):
        return [ValueError(request) if request % 2 else request // 2 for request in batch]

    (two, three, four), batches = behind_the_lock(halves, [2, 3, 4])
    assert (batches, batches_committed()) == ([[2, 3, 4]], 1)
    assert (two.result(), four.result()) == (1, 2)
    with pytest.raises(ValueError, match="3"):
        three.result()


def test_requests_about_different_subjects_are_written_apart():
    outcomes, batches = behind_the_lock(list, [1, 2, 3, 4], subject_of=lambda request: request % 2)
    assert batches == [[1, 3], [2, 4]]
    assert [outcome.result() for outcome in outcomes] == [1, 2, 3, 4]


def test_a_failed_write_fails_all_of_its_requests():
    outcomes, batches = behind_the_lock(lambda batch: [1 / 0], [2, 3])
    assert (batches, batches_committed()) == ([[2, 3]], 0)
    assert {type(outcome.exception()) for outcome in outcomes} == {ZeroDivisionError}


@pytest.mark.parametrize("failing", ["Chain.objects.select_for_update", "require_lease"])
def test_a_request_whose_lock_or_commit_failed_gets_the_fault_and_is_not_written_later(failing):
    batcher = WriteBatcher(lambda chain, batch: [batch] * len(batch))
    with (
        patch(f"ledger.locking.{failing}", side_effect=OperationalError),
        pytest.raises(OperationalError),
    ):
        batcher.submit("pod/quiz", "round", "failed")
    assert batcher.submit("pod/quiz", "round", "next") == ["next"]
