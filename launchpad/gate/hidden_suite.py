"""Runs an adopted suite with hidden files among its tests."""

import glob
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad import limits
from launchpad.gate.checks import Check
from launchpad.gate.environments.setup import set_up
from launchpad.gate.hidden_checks import HiddenResult
from launchpad.gate.protection import is_from_base
from launchpad.gate.run import run_in_turn
from launchpad.gate.runners import Runner, local_sandbox_fault
from launchpad.gate.suite.results import ANY_FILE, Results
from launchpad.gate.suite.running import STEP, SuiteRun, run_suite
from launchpad.gate.suite.verdict import UNTOUCHED, outcome_for, whole_file
from launchpad.gate.transcript import LOCAL
from launchpad.gate.verdict import decide
from launchpad.git.repo import Repo


def protecting(check: Check, paths: Iterable[str]) -> Check:
    """Return the check with these files among those that it takes from the base, and guards."""
    assert check.suite
    loose = [f"/{glob.escape(path)}" for path in paths if not is_from_base(path, check.from_base)]
    patterns = (*loose, *check.from_base)
    return replace(check, from_base=patterns, suite=replace(check.suite, from_base=patterns))


def run_whole(
    repo: Repo, check: Check, base: str, commit: str, runner: Runner, guarded: Collection[str] = ()
) -> SuiteRun:
    """Run the check's suite. Raises a Refusal when its environment cannot be had."""
    assert check.suite
    if runner.name == LOCAL and (fault := local_sandbox_fault()):
        raise fault
    with TemporaryDirectory(prefix="launchpad-gate-") as folder:
        setup = set_up(repo, base, commit, runner, check.suite, Path(folder))
        tree = setup.sides.as_tested
        return run_in_turn(partial(run_suite, setup, tree, guarded, check.timeout_seconds))


def result_of(check: Check, run: SuiteRun) -> HiddenResult:
    """Count the check's tests. A whole file counts as its tests, or as one if it does not load."""
    result, log = decide(check, outcome_for(check, run))
    pinned = set(check.tests or [])
    names = pinned | {test.name for test in result.tests} - {UNTOUCHED}
    if result.tests:
        names -= {name for name in pinned if _has_loaded(whole_file(name), run.results)}
    found = HiddenResult.logged(result.tests, log)
    believed = HiddenResult(tests=[], log=found.log) if run.tampered else found
    return believed.of(sorted(names)[: limits.TESTS_PER_CHECK])


def _has_loaded(file: str | None, results: Results) -> bool:
    files = {test.file for name, test in results.tests.items() if not name.startswith(STEP)}
    if file == ANY_FILE:
        return bool(files) and not results.unloaded
    return file in files - results.unloaded
