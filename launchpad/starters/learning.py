"""Runs a project's suite on several commits, to learn which of its tests a round can require."""

import re
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from launchpad.errors import Refusal
from launchpad.gate.environments.setup import Setup, set_up
from launchpad.gate.logs import REASONS
from launchpad.gate.protection import is_from_base
from launchpad.gate.runners import Runner
from launchpad.gate.suite.results import ANY_FILE, Results
from launchpad.gate.suite.running import STEP, SuiteRun, run_suite
from launchpad.gate.suite.spec import Step, Suite
from launchpad.git.repo import Repo
from launchpad.starters.stacks import literally

# To find flaky tests, a quick suite is run more often than a slow one.
MOST_RUNS, SECONDS_FOR_RUNS = 8, 20
LOG_SHOWN = 3000

_LACKS_A_PACKAGE = re.compile(
    r"ModuleNotFoundError|fixture '\w+' not found|Cannot find (module|package)"
)


@dataclass
class SuiteTrials:
    """A scratch repository with the project's commits, and a runner to try them in."""

    repo: Repo
    runner: Runner
    folder: Path
    seconds_for_runs: float = SECONDS_FOR_RUNS
    locks: Mapping[str, str] = field(default_factory=dict)
    _runs: dict[object, SuiteRun] = field(default_factory=dict)

    def with_files(self, commit: str, files: Mapping[str, str]) -> str:
        """Return a commit on top of `commit`, with these files."""
        self.repo.run("read-tree", commit)
        for path, text in files.items():
            content = text.encode(errors="surrogateescape")
            blob = self.repo.run("hash-object", "-w", "--stdin", stdin=content).decode().strip()
            self.repo.run("update-index", "--add", "--cacheinfo", f"100644,{blob},{path}")
        identity = ["-c", "user.name=launchpad", "-c", "user.email=launchpad@localhost"]
        tree = self.repo.text("write-tree")
        return self.repo.text(*identity, "commit-tree", "-m", "Trial", "-p", commit, tree)

    def set_up(self, suite: Suite, base: str, commit: str | None = None) -> Setup:
        base = self.with_files(base, self.locks)
        return set_up(self.repo, base, commit or base, self.runner, suite, self.folder)

    def run(
        self,
        suite: Suite,
        base: str,
        commit: str | None = None,
        guarded: Collection[str] = (),
        *,
        again: bool = False,
    ) -> SuiteRun:
        """Run the suite. A run with no planted tests is cached, unless `again` is set."""
        key = (suite.environment, *(step.run for step in suite.steps), base, commit)
        if key in self._runs and not (guarded or again):
            return self._runs[key]
        setup = self.set_up(suite, base, commit)
        run = finished(run_suite(setup, setup.sides.as_tested, guarded))
        if not guarded:
            self._runs[key] = run
        return run


def finished(run: SuiteRun) -> SuiteRun:
    if not run.finished:
        raise Refusal(
            "suite_not_run",
            f"The suite did not finish: {REASONS[run.reason]}.\n{run.log[-LOG_SHOWN:].strip()}",
            remedy="Give a command that runs a part of it, with --test 'COMMAND'.",
        )
    return run


def passed(results: Results) -> set[str]:
    return {name for name, result in results.tests.items() if result.status == "passed"}


def choose(trials: SuiteTrials, suites: Sequence[Suite], head: str, since: str | None) -> Suite:
    """Return the first suite whose tests all load, or else the one that passes the most tests."""
    scores: dict[Suite, tuple[int, int]] = {}
    refusals = []
    for suite in suites:
        try:
            trials.locks = {}
            trials.locks = trials.set_up(suite, head).locks
            run = trials.run(suite, head)
            if _is_incomplete(run) and since:  # Perhaps only for want of what the round asks.
                run = max(run, _run_if_possible(trials, suite, since) or run, key=_score)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if not _is_incomplete(run):
            return suite
        scores[suite] = _score(run)
    if not scores:
        raise refusals[0]
    best = max(scores, key=scores.__getitem__)
    trials.locks = {}
    trials.locks = trials.set_up(best, head).locks
    return best


def _score(run: SuiteRun) -> tuple[int, int]:
    tests = [name for name in passed(run.results) if not name.startswith(STEP)]
    return len(tests), not _is_incomplete(run)


def _is_incomplete(run: SuiteRun) -> bool:
    failing = {name for name, result in run.results.tests.items() if result.status == "failed"}
    nothing_ran = failing and all(name.startswith(STEP) for name in run.results.tests)
    return bool(
        run.results.unloaded or nothing_ran or (failing and _LACKS_A_PACKAGE.search(run.log))
    )


def _run_if_possible(trials: SuiteTrials, suite: Suite, commit: str) -> SuiteRun | None:
    """Run the suite on an earlier commit. Return None if it cannot be installed there."""
    try:
        return trials.run(suite, commit)
    except Refusal:
        return None


def run_before(trials: SuiteTrials, suite: Suite, since: str | None) -> SuiteRun:
    return (since and _run_if_possible(trials, suite, since)) or SuiteRun()


@dataclass(frozen=True)
class RepeatedRuns:
    """What repeated runs of one commit agree on."""

    suite: Suite  # With its frameworks, and the files that cannot be guarded.
    run: SuiteRun
    flaky: set[str]


def run_several_times(
    trials: SuiteTrials, suite: Suite, base: str, commit: str | None = None
) -> RepeatedRuns:
    """Run the suite as it is and with planted tests, and keep the guards that disturb nothing."""
    began = time.monotonic()
    plain = [trials.run(suite, base, commit)]
    suite = with_frameworks(suite, plain[0])
    files = {result.file for result in plain[0].results.tests.values()}
    if commit is None:
        loose = (f for f in sorted(files) if _is_only_a_test_file(f, suite, trials, base))
        suite = replace(suite, from_base=(*map(literally, loose), *suite.from_base))
    planted = [trials.run(suite, base, commit, files)]
    if _differing(plain + planted):
        plain.append(trials.run(suite, base, commit, again=True))
        planted.append(trials.run(suite, base, commit, files))
    while len(plain + planted) < MOST_RUNS and time.monotonic() - began < trials.seconds_for_runs:
        planted.append(trials.run(suite, base, commit, files))
    flaky = _differing(plain) | _differing(planted)
    disturbed = _differing(plain + planted) - flaky
    unguarded = {file for run in plain + planted for file in run.tampered}
    for run in plain + planted:
        unguarded |= {run.results.tests[name].file for name in disturbed & run.results.tests.keys()}
    if ANY_FILE in unguarded:  # A whole step is disturbed, so nothing is planted.
        suite = replace(
            suite, steps=tuple(s.model_copy(update={"framework": None}) for s in suite.steps)
        )
    unguarded = {*suite.unguarded, *unguarded} - {ANY_FILE}
    return RepeatedRuns(replace(suite, unguarded=tuple(sorted(unguarded))), plain[0], flaky)


def with_frameworks(suite: Suite, run: SuiteRun) -> Suite:
    def seen(step: Step) -> Step:
        found = [*run.by_step.get(step.name, Results()).frameworks]
        return step.model_copy(update={"framework": found[0]}) if len(found) == 1 else step

    return replace(suite, steps=tuple(map(seen, suite.steps)))


def _is_only_a_test_file(file: str, suite: Suite, trials: SuiteTrials, commit: str) -> bool:
    """Tell whether a file holds only tests, and no pattern takes it from the base yet."""
    is_script = re.search(r"\.[cm]?[jt]sx?$", file) or re.search(r"(?i)test[^/]*\.py$", file)
    if not is_script or is_from_base(file, suite.from_base):
        return False
    content = trials.repo.attempt("cat-file", "blob", f"{commit}:{file}")
    return not content.returncode and not re.search(rb"import\.meta\.vitest|>>> ", content.stdout)


def _differing(runs: list[SuiteRun]) -> set[str]:
    sets = [passed(run.results) for run in runs]
    return {name for each in sets[1:] for name in each ^ sets[0]}
