"""Which of a seat's tests may be fired."""

from collections.abc import Sequence

from launchpad.cogolf.deck import Task
from launchpad.cogolf.holes import IllegalReason
from launchpad.cogolf.match.functions import Answer, Functions
from launchpad.cogolf.match.submissions import Attempt
from launchpad.cogolf.match.values import compact_length, same
from launchpad.errors import MachineFault

VALUE_CHARACTERS = 400
REFERENCE_CPU_SECONDS = 2
# Enough for every call to use all of its time, so that one slow test spoils no other.
REFERENCE_SECONDS = 20


def rulings(
    reference: Functions, task: Task, tests: Sequence[Attempt]
) -> list[IllegalReason | None]:
    """Return, for each test, the first reason why it is illegal, or None."""
    reasons = [_by_its_form(task, test) for test in tests]
    well_formed = [idx for idx, reason in enumerate(reasons) if reason is None]
    calls = [tests[idx].args for idx in well_formed]
    broken, answers = reference.call(
        task.reference, calls, REFERENCE_CPU_SECONDS, REFERENCE_SECONDS
    )
    if broken is not None:
        raise MachineFault("bad_reference", f"The reference of {task.key} does not load: {broken}")
    legal: list[Attempt] = []
    for idx, answer in zip(well_formed, answers, strict=True):
        reasons[idx] = _by_the_reference(tests[idx], answer, legal)
        if reasons[idx] is None:
            legal.append(tests[idx])
    return reasons


def _by_its_form(task: Task, test: Attempt) -> IllegalReason | None:
    if not test.is_json:
        return "not_json"
    if len(test.args) != len(task.signature.params):
        return "arity"
    if max(compact_length(test.args), compact_length(test.expect)) > VALUE_CHARACTERS:
        return "oversize"
    return None


def _by_the_reference(test: Attempt, answer: Answer, legal: list[Attempt]) -> IllegalReason | None:
    if answer.kind != "value":
        return "ref_timeout" if answer.kind == "timeout" else "ref_error"
    if not answer.gives(test.expect):
        return "ref_mismatch"
    return "duplicate" if any(same(test.args, earlier.args) for earlier in legal) else None
