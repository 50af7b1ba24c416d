from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest
from django.db import OperationalError, connection

from ledger.batching import Convoy
from ledger.locking import lock_chain
from ledger.models import Record
from tests.support.deployment import eventually

pytestmark = pytest.mark.usefixtures("transactional_db")


def behind_the_lock(write, wishes, subject_of=lambda wish: "round"):
    """The outcomes of wishes that arrive while the chain is locked, and each batch."""
    batches = []

    def recorded(chain, batch):
        batches.append(sorted(batch))
        chain.record("batch.written")
        return write(batch)

    convoy = Convoy(recorded)

    def join(wish):
        try:
            return convoy.join("pod/quiz", subject_of(wish), wish)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(wishes)) as threads, lock_chain("pod/quiz"):
        outcomes = [threads.submit(join, wish) for wish in wishes]
        eventually(
            lambda: sum(map(len, list(convoy._waiting.values()))) == len(wishes), "all to wait"
        )
    return outcomes, sorted(batches)


def batches_committed():
    return Record.objects.filter(kind="batch.written").count()


def test_those_that_wait_share_a_write_and_each_gets_its_own_answer():
    def halves(batch):
        return [ValueError(wish) if wish % 2 else wish // 2 for wish in batch]

    (two, three, four), batches = behind_the_lock(halves, [2, 3, 4])
    assert (batches, batches_committed()) == ([[2, 3, 4]], 1)
    assert (two.result(), four.result()) == (1, 2)
    with pytest.raises(ValueError, match="3"):
        three.result()


def test_wishes_about_different_subjects_are_written_apart():
    outcomes, batches = behind_the_lock(list, [1, 2, 3, 4], subject_of=lambda wish: wish % 2)
    assert batches == [[1, 3], [2, 4]]
    assert [outcome.result() for outcome in outcomes] == [1, 2, 3, 4]


def test_a_failed_write_fails_all_of_its_wishes():
    outcomes, batches = behind_the_lock(lambda batch: [1 / 0], [2, 3])
    assert (batches, batches_committed()) == ([[2, 3]], 0)
    assert {type(outcome.exception()) for outcome in outcomes} == {ZeroDivisionError}


@pytest.mark.parametrize("failing", ["_locked_chain.first", "require_lease"])
def test_a_wish_whose_lock_or_commit_failed_gets_the_fault_and_is_not_written_later(failing):
    convoy = Convoy(lambda chain, batch: [batch] * len(batch))
    with (
        patch(f"ledger.locking.{failing}", side_effect=OperationalError),
        pytest.raises(OperationalError),
    ):
        convoy.join("pod/quiz", "round", "failed")
    assert convoy.join("pod/quiz", "round", "next") == ["next"]
