"""Finds the tests that hidden files add to an adopted suite."""

from pathlib import PurePosixPath

from launchpad.gate.checks import POD_FOLDER, Check
from launchpad.gate.hidden import laid_entry, laid_over
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.gate.hidden_suite import protecting, run_whole
from launchpad.gate.logs import REASONS
from launchpad.gate.runners import Runner
from launchpad.gate.suite.results import ANY_FILE
from launchpad.gate.suite.running import STEP, SuiteRun
from launchpad.gate.suite.verdict import every_test_in
from launchpad.gate.verdict import some_names
from launchpad.git.repo import Repo
from launchpad.git.trees import list_files
from launchpad.hidden.refusal import failed_trial

SOURCE_SUFFIXES = {
    ".py",
    ".go",
    ".rs",
    ".js",
    ".jsx",
    ".cjs",
    ".mjs",
    ".ts",
    ".tsx",
    ".cts",
    ".mts",
}


def added_tests(
    repo: Repo, hidden: HiddenChecks, check: Check, *, base: str, commit: str, runner: Runner
) -> set[str]:
    """Run the suite on `commit` without the files and with them, and return the new names.

    A file that does not load there has no names yet, so it is named as a whole."""
    if any(path.startswith(f"{POD_FOLDER}/") for path in hidden.files):
        fault = f"are in {POD_FOLDER}, which an adopted suite does not see"
        raise failed_trial(hidden, fault, "", "Put them beside the project's tests.")
    seen = run_whole(repo, check, base, commit, runner)
    guarded = {*hidden.files, *(test.file for test in seen.results.tests.values())}
    with laid_over(repo, hidden, round=check.round, base=base) as (scratch, laid):
        entry = laid_entry(scratch, hidden, base=laid, commit=commit)
        run = run_whole(scratch, protecting(check, hidden.files), laid, entry, runner, guarded)
    _require_clean_run(hidden, run if seen.finished else seen)

    before, after = seen.results, run.results
    unloaded = {f for f in after.unloaded if f in hidden.files or f not in before.unloaded}
    added = set(map(every_test_in, unloaded))
    if ANY_FILE not in unloaded:
        new = after.tests.keys() - before.tests.keys()
        added |= {name for name in new if after.tests[name].status != "skipped"}
    # A suite that reports only its steps, or a package that does not build, may yet run them.
    could_tell = any(not name.startswith(STEP) for name in after.tests) and not after.unloaded
    if not added and could_tell and _are_new_source(repo, hidden, base):
        remedy = "Name and place them as the suite's own tests are. --into FOLDER moves them."
        raise failed_trial(hidden, "add no test that the suite runs", run.log, remedy)
    return added


def _require_clean_run(hidden: HiddenChecks, run: SuiteRun) -> None:
    if not run.finished:
        fault = f"could not be tried, as the suite did not finish: {REASONS[run.reason]}"
        raise failed_trial(hidden, fault, run.log, "Name fewer or lighter tests.")
    if run.tampered:
        signs = some_names({f"{file}: {sign}" for file, sign in run.tampered.items()})
        remedy = "They must change no test file, and each must allow a test to be added at its end."
        raise failed_trial(hidden, f"look like tampering to the gate: {signs}", run.log, remedy)


def _are_new_source(repo: Repo, hidden: HiddenChecks, base: str) -> bool:
    """Return whether all the files are new source files, which must then add test names."""
    replaces = hidden.files.keys() & {file.path for file in list_files(repo, base)}
    return not replaces and {PurePosixPath(p).suffix for p in hidden.files} <= SOURCE_SUFFIXES
