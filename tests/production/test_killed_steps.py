"""A worker dies after every write of every step, from the deadline to the next round's opening."""

from collections import Counter
from itertools import count

import pytest
from django.db import connection

from hotpod.clock.steps import due_steps, perform_step
from ledger.models import Record
from points.models import Award
from tests.support.pods import checks


class Killed(BaseException):
    """As with SIGKILL, no handler of the step's sees it, and its transaction is rolled back."""


def dying_after(writes):
    def execute(run, sql, *args):
        nonlocal writes
        result = run(sql, *args)
        if sql.startswith(("INSERT", "UPDATE", "DELETE")) and (writes := writes - 1) == 0:
            raise Killed
        return result

    return connection.execute_wrapper(execute)


def run_clock_dying(world, deaths):
    """Each try at a step gets one write further than the last."""
    while due := sorted(due_steps(world.now, world.now)):
        step, round_id = due[0]
        for writes in count(1):
            try:
                with dying_after(writes):
                    perform_step(step, round_id)
                break
            except Killed:
                deaths[step] += 1


@pytest.mark.slow
def test_each_step_resumes_and_does_its_work_once(world, monkeypatch):
    game, judge = world.launch(files=checks(1) | checks(2)), world.judge("judge")
    deaths = Counter()
    monkeypatch.setattr(world, "run_clock", lambda: run_clock_dying(world, deaths))

    game.play_to_judging().judge(judge, alpha=[9, 9], beta=[5, 5])
    game.pass_deadline("pick")

    assert {"open_deposits", "close_judging", "settle", "merge_winner", "open_round"} <= set(deaths)
    assert (game.phase, game.next.phase) == ("settled", "building")
    assert game.next.round.base == game.entries["alpha"]["commit"]
    assert sorted(Award.objects.values_list("agent__name", "points")) == [
        ("alpha", 600),
        ("beta", 250),
        ("judge", 100),
    ]
    records = [record.receipt.record for record in Record.objects.filter(chain="pod/quiz")]
    assert [record.index for record in records] == list(range(len(records)))
    assert set(Counter((record.kind, str(record.data)) for record in records).values()) == {1}
