"""Resolves a hole: it runs each seat's legal tests and the par cases on the programs."""

from collections.abc import Iterator, Sequence

from launchpad.cogolf.config import Config
from launchpad.cogolf.deck import Task
from launchpad.cogolf.holes import IllegalReason, Outcome, Seat, Shot
from launchpad.cogolf.match.asking import Turn
from launchpad.cogolf.match.functions import Answer, Batch, Functions
from launchpad.cogolf.match.legality import rulings
from launchpad.cogolf.match.submissions import Attempt
from launchpad.cogolf.parts import PAR_CASES, SLOTS
from launchpad.cogolf.sanitising import one_line


def resolve_hole(
    config: Config,
    task: Task,
    turns: Sequence[Turn],
    reference: Functions,
    functions: Sequence[Functions],
) -> list[Seat]:
    tests = [turn.submitted.tests for turn in turns]
    ruled = [list(zip(each, rulings(reference, task, each), strict=True)) for each in tests]

    def run_program(slot: int) -> Batch:
        # The audit is first, so that slow shots cannot use up its time.
        calls = [case.args for case in task.par]
        calls += [test.args for test, reason in ruled[1 - slot] if reason is None]
        impl = turns[slot].submitted.impl
        return functions[slot].call(
            impl, calls, config.call_cpu_seconds, config.sandbox_batch_seconds
        )

    batches = [run_program(slot) for slot in SLOTS]
    seats = []
    for slot, ((submitted, fallback, _), (broken, answers)) in enumerate(
        zip(turns, batches, strict=True)
    ):
        audit = zip(task.par, answers[:PAR_CASES], strict=True)
        hits = iter(batches[1 - slot].answers[PAR_CASES:])
        seats.append(
            Seat(
                slot=slot,
                impl=submitted.impl,
                impl_lines=len(submitted.impl.splitlines()),
                broken=broken is not None,
                broken_reason=None if broken is None else one_line("broken_reason", broken),
                note=submitted.note,
                fallback=fallback,
                dropped_tests=submitted.dropped_tests,
                tests=[_shot(idx, *ruling, hits) for idx, ruling in enumerate(ruled[slot])],
                par_fails=sum(not answer.gives(case.expect) for case, answer in audit),
                par_total=PAR_CASES,
            )
        )
    return seats


def _shot(idx: int, test: Attempt, reason: IllegalReason | None, hits: Iterator[Answer]) -> Shot:
    outcome: Outcome = "illegal"
    observed = ""
    if reason is None:
        answer = next(hits)
        outcome = "held" if answer.gives(test.expect) else "breach"
        observed = one_line("observed", answer.text)
    return Shot(
        idx=idx,
        name=test.name,
        args=test.args,
        expect=test.expect,
        why=test.why,
        legal=reason is None,
        legal_reason=reason,
        outcome=outcome,
        observed=observed,
    )
