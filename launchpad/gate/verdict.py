"""Whether a check passed, and if not, the name of the reason."""

from dataclasses import dataclass, field
from itertools import pairwise

from launchpad.gate.checks import Check
from launchpad.gate.logs import CheckLog, LogBuffer
from launchpad.gate.reports import read_report
from launchpad.gate.transcript import CheckResult, CheckStatus, TestResult

SHELL_CANNOT_RUN = (126, 127)
NAMES_SHOWN = 5


@dataclass(frozen=True)
class Outcome:
    """What was seen of one run of a check. One that did not run to its end has no exit code."""

    log: str
    exit_code: int | None = None
    reason: str = ""
    report: bytes | None = None
    artifacts: dict[str, bytes] = field(default_factory=dict)


def decide(check: Check, outcome: Outcome) -> tuple[CheckResult, CheckLog]:
    status: CheckStatus
    if outcome.exit_code is None:
        # How far it got depends on the machine, so its tests stay out of the transcript.
        tests, reason = [], outcome.reason
        status = "timeout" if reason == "time_limit" else "error"
    else:
        tests = read_report(outcome.report or b"")
        fault = _fault(check, outcome, tests)
        status = "error" if fault == "cannot_start" else "failed" if fault else "passed"
        reason = fault and (outcome.reason or fault)
    log = LogBuffer()
    log.write(outcome.log.encode())
    if reason == "wrong_tests" and (difference := name_difference(check, tests)):
        log.write(f"\nCompared with check.json, these tests are {difference}\n".encode())
    return (
        CheckResult(round=check.round, name=check.name, status=status, tests=tests),
        CheckLog(round=check.round, name=check.name, reason=reason, text=log.text()),
    )


def _fault(check: Check, outcome: Outcome, tests: list[TestResult]) -> str:
    passed = [test.name for test in tests if test.status == "passed"]
    if outcome.report is None:
        return "cannot_start" if outcome.exit_code in SHELL_CANNOT_RUN else "no_report"
    if any(test.status == "failed" for test in tests):
        return "tests_failed"
    if not passed:
        return "no_tests"
    if check.tests and (len(passed) != len(tests) or name_difference(check, tests)):
        return "wrong_tests"
    return "exit_code" if outcome.exit_code else ""


def name_difference(check: Check, tests: list[TestResult]) -> str:
    if not check.tests:
        return ""
    reported = [test.name for test in tests]
    kinds = {
        "missing": set(check.tests) - set(reported),
        "not declared": set() if check.suite else set(reported) - set(check.tests),
        "more than once": {a for a, b in pairwise(reported) if a == b},
    }
    return "; ".join(f"{kind}: {some_names(names)}" for kind, names in kinds.items() if names)


def some_names(names: set[str]) -> str:
    more = f" and {len(names) - NAMES_SHOWN} more" if len(names) > NAMES_SHOWN else ""
    return ", ".join(map(repr, sorted(names)[:NAMES_SHOWN])) + more
