"""Picks, from a run of the whole suite, the tests that one round requires."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from launchpad.gate.checks import Check
from launchpad.gate.protection import is_from_base
from launchpad.gate.suite.results import ANY_FILE, Result, Results, file_of
from launchpad.gate.suite.running import STEP, SuiteRun
from launchpad.gate.verdict import Outcome

# A test file that does not load yet has no names to list, so all of its tests are required.
EVERY_TEST, EVERY_TEST_IN = "every test", "every test in "
UNTOUCHED = "the tests ran untouched"


def every_test_in(file: str) -> str:
    return EVERY_TEST if file == ANY_FILE else EVERY_TEST_IN + file


def whole_file(name: str) -> str | None:
    """Return the file of a name that `every_test_in` made."""
    if name == EVERY_TEST:
        return ANY_FILE
    return name.removeprefix(EVERY_TEST_IN) if name.startswith(EVERY_TEST_IN) else None


def files_of(names: Iterable[str]) -> set[str]:
    return {whole_file(name) or file_of(name) for name in names}


def outcome_for(check: Check, run: SuiteRun) -> Outcome:
    if not run.finished:
        return Outcome(run.log, reason=run.reason)
    statuses = dict(_statuses(check, run))
    # A crash keeps planted tests from running too, and then the failures say enough.
    crashed = run.results.unloaded if "failed" in statuses.values() else set()
    signs = [
        f"{file}: {sign}" for file, sign in sorted(run.tampered.items()) if file not in crashed
    ]
    if signs:
        statuses[UNTOUCHED] = "failed"
    log = "\n".join([run.log, *(f"The tests were tampered with. In {sign}." for sign in signs)])
    tests = [{"name": name, "status": status} for name, status in statuses.items()]
    return Outcome(log, 0, run.reason, json.dumps({"tests": tests}).encode())


def _statuses(check: Check, run: SuiteRun) -> Iterator[tuple[str, str]]:
    def verdict(passed: bool) -> str:
        return "passed" if passed else "failed"

    results = run.results
    unloaded = {file for file in results.unloaded if every_test_in(file) not in check.left_out}
    broke = any(
        name.startswith(STEP) and result.status != "passed" and name not in check.left_out
        for name, result in results.tests.items()
    )
    found = results.tests | _moved(check, results)
    for name in check.tests or []:
        if (file := whole_file(name)) is not None:
            passed = {
                name: result.status == "passed"
                for name, result in results.tests.items()
                if file in (ANY_FILE, result.file)
                and name not in check.left_out
                and not name.startswith(STEP)
                and not (result.status == "skipped" and result.file in run.skipping_files)
            }
            loaded = not (unloaded if file == ANY_FILE else file in unloaded)
            yield name, verdict(loaded and bool(passed) and all(passed.values()))
            yield from ((each, verdict(passed[each])) for each in passed)
        elif name in found:
            file, status = found[name]  # A file can also fail after its tests, in a hook.
            yield name, verdict(status == "passed" and file not in unloaded - {ANY_FILE})
        elif broke or results.unloaded & {ANY_FILE, file_of(name)}:
            yield name, "failed"  # Any other test that is missing is no longer in the suite.


def _moved(check: Check, results: Results) -> dict[str, Result]:
    """Return the results of required tests that moved to another file, under their old names.

    Only a test that lives in the source can move, such as a doctest or a Rust test module. One
    that is missing from a file which did not load has failed there.
    """

    def is_in_source(file: str) -> bool:
        return file != ANY_FILE and not is_from_base(file, check.from_base)

    required = set(check.tests or [])
    new: dict[str, dict[str, Result]] = defaultdict(dict)
    for name, result in results.tests.items():
        if name not in required and name not in check.left_out and is_in_source(result.file):
            new[_last_part(name)][name] = result
    moved = {}
    for name in sorted(required - results.tests.keys()):
        file, alike = file_of(name), new[_last_part(name)]
        if alike and is_in_source(file) and file not in results.unloaded:
            moved[name] = alike.pop(get_close_matches(name, alike, n=1, cutoff=0)[0])
    return moved


def _last_part(name: str) -> str:
    """Return a test's name without its file, modules and class."""
    return re.split(r"::|: |\.| - (?!compile)", name)[-1]
