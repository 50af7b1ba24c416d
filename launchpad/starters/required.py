"""Decides which tests a round requires, from how they did before and after they were asked for."""

from collections.abc import Collection
from dataclasses import dataclass, field

from launchpad.gate.protection import is_from_base
from launchpad.gate.suite.results import ANY_FILE
from launchpad.gate.suite.running import STEP, SuiteRun
from launchpad.gate.suite.verdict import every_test_in
from launchpad.starters.learning import RepeatedRuns, passed

WHY = {"failed": "fails on the base", "xfailed": "is expected to fail", "skipped": "skips itself"}
FLAKY, NOT_LOADED = "is flaky", "does not load on the base"
NOT_SOLVED, NOT_LOADED_SOLVED = (
    "does not pass with the reference",
    "does not load with the reference",
)
# A later run can show that these no longer hold. It cannot for a flake, or a creator's own reason.
TEMPORARY = {*WHY.values(), NOT_LOADED, NOT_SOLVED, NOT_LOADED_SOLVED}


@dataclass
class Required:
    asked: set[str] = field(default_factory=set)  # These do not pass on the base yet.
    passing: set[str] = field(default_factory=set)
    left_out: dict[str, str] = field(default_factory=dict)  # Each with the reason.

    def without(self, reasons: dict[str, str]) -> "Required":
        names = reasons.keys()
        return Required(self.asked - names, self.passing - names, self.left_out | reasons)


def from_history(now: RepeatedRuns, before: SuiteRun, changed: Collection[str]) -> Required:
    """Require what passes, and the tests that the commits since `before` added or changed."""
    results, earlier = now.run.results, before.results
    required = Required(passing=passed(results) - now.flaky)
    unloaded = results.unloaded - earlier.unloaded
    with_tests = {result.file for result in results.tests.values()}
    # A changed helper or expected output may ask something new of any test.
    of_tests = {path for path in changed if is_from_base(path, now.suite.from_base)}
    support = of_tests - with_tests - unloaded
    if any(_stopped_reporting(name, now.run, before) for name in before.by_step):
        unloaded.add(ANY_FILE)
    for file in results.unloaded - unloaded:
        required.left_out[every_test_in(file)] = NOT_LOADED
    for name, (file, status) in results.tests.items():
        was = earlier.tests.get(name)
        if status == "passed":
            continue
        if status == "skipped" or (was and was.status == status):
            required.left_out[name] = WHY[status]
        elif was and not (file in changed or support or (name.startswith(STEP) and of_tests)):
            required.left_out[name] = WHY[status]  # The test is as it was, and may be flaky.
        elif not was and earlier.unloaded & {file, ANY_FILE} and file not in changed:
            required.left_out[name] = WHY[status]  # It is not new. It only did not run before.
        elif not was and file == ANY_FILE and not name.startswith(STEP):
            unloaded.add(ANY_FILE)  # An unknown framework may name a failure to load like a test.
        else:
            required.asked.add(name)
    for name, (file, status) in earlier.tests.items():
        if name not in results.tests and unloaded & {file, ANY_FILE}:
            if status != "passed":
                required.left_out[name] = WHY[status]
            elif file not in {*unloaded, *changed}:  # In a changed file, it may have a new name.
                required.passing.add(name)
    if ANY_FILE in unloaded:
        for file in earlier.unloaded - {ANY_FILE}:
            required.left_out[every_test_in(file)] = NOT_LOADED
    required.asked |= set(map(every_test_in, unloaded))
    return required.without(dict.fromkeys(now.flaky, FLAKY))


def from_reference(now: RepeatedRuns, solved: RepeatedRuns) -> Required:
    """Require what passes with the reference solution."""
    flaky = now.flaky | solved.flaky
    required = Required(passing=passed(solved.run.results) & passed(now.run.results))
    required.asked = passed(solved.run.results) - required.passing
    for name in (now.run.results.tests.keys() | solved.run.results.tests) - passed(
        solved.run.results
    ):
        required.left_out[name] = NOT_SOLVED
    for file in solved.run.results.unloaded:
        required.left_out[every_test_in(file)] = NOT_LOADED_SOLVED
    return required.without(dict.fromkeys(flaky, FLAKY))


def _stopped_reporting(step: str, now: SuiteRun, before: SuiteRun) -> bool:
    results = now.by_step[step]
    return bool(before.by_step[step].tests and not (results.tests or results.unloaded))
