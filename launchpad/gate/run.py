"""A run of the gate: every check up to this round, on one entry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from launchpad import limits
from launchpad.errors import Refusal
from launchpad.gate.checks import CHECKS_FOLDER, Check, harness_digest, harness_touched, read_checks
from launchpad.gate.environments.setup import set_up
from launchpad.gate.logs import REASONS, CheckLog
from launchpad.gate.missing import Decided, require_programs
from launchpad.gate.runners import Runner, local_sandbox_fault, trusted_trees
from launchpad.gate.sandboxed import run_sandboxed
from launchpad.gate.staging import Stage
from launchpad.gate.suite.running import SuiteRun, run_suite
from launchpad.gate.suite.spec import Suite
from launchpad.gate.suite.verdict import files_of, outcome_for
from launchpad.gate.transcript import LOCAL, CheckResult, Transcript, result_of, runner_spec
from launchpad.gate.turns import TURNS
from launchpad.gate.unsandboxed import run_unsandboxed
from launchpad.gate.verdict import Outcome, decide
from launchpad.git.repo import Repo

TESTS_SHOWN = 20
LOG_LINES_SHOWN = 30
LOG_CHARACTERS_SHOWN = 4000

_Ran = TypeVar("_Ran", Outcome, SuiteRun)


@dataclass(frozen=True)
class GateRun:
    transcript: Transcript
    logs: list[CheckLog]  # One for each of the transcript's checks.
    artifacts: dict[str, bytes]  # Each under round-N/.

    def count(self, checks: Sequence[Check]) -> tuple[int, int]:
        """Return the tests that passed, and the total, with required ones that never ran."""
        statuses = [test.status for check in self.transcript.checks for test in check.tests]
        required = sum(len(check.tests or []) for check in checks)
        return statuses.count("passed"), max(len(statuses), required)


def run_gate(
    repo: Repo,
    *,
    project: str,
    round: int,
    base: str,
    commit: str,
    runner: Runner,
    is_trial: bool = False,
) -> GateRun:
    """Run the checks on `commit`. Whatever the entry does, the result is a transcript.

    A MachineFault means that there was no run. In a trial the checks themselves are in doubt, so a
    program that is not found fails them."""
    base, commit = repo.resolve(base), repo.resolve(commit)
    checks = read_checks(repo, base, round)
    outcomes = _run_checks(repo, base, commit, runner, checks)
    decided = list(map(decide, checks, outcomes))

    def run_base() -> Decided:
        if commit == base:
            return decided
        return list(map(decide, checks, _run_checks(repo, base, base, runner, checks)))

    if not is_trial:
        require_programs(repo, base, runner, checks, decided, run_base)
    results = [result for result, _ in decided]
    touched = harness_touched(repo, base, commit)
    transcript = Transcript(
        project=project,
        round=round,
        base=base,
        commit=commit,
        bundle_hash=repo.tree_id(commit),
        harness_digest=harness_digest(repo, base),
        runner=runner_spec(runner.name),
        harness_touched=touched,
        checks=results,
        result=result_of(results, touched),
    )
    return GateRun(transcript, [log for _, log in decided], _kept_artifacts(checks, outcomes))


def _run_checks(
    repo: Repo, base: str, commit: str, runner: Runner, checks: list[Check]
) -> list[Outcome]:
    if not repo.is_ancestor(base, commit):
        return [Outcome(f"Rebase it on {base}.", reason="not_from_base")] * len(checks)
    if runner.name == LOCAL and (fault := local_sandbox_fault()):
        if not {repo.tree_id(base), repo.tree_id(commit)} <= trusted_trees():
            raise fault
        return [
            run_in_turn(partial(run_unsandboxed, repo, base, commit, check)) for check in checks
        ]
    try:
        with TemporaryDirectory(prefix="launchpad-gate-") as folder:
            stage = cache(partial(Stage, repo, base, commit, runner, Path(folder)))
            runs = _run_suites(repo, base, commit, runner, checks, Path(folder))
            return [
                outcome_for(check, runs[check.suite])
                if check.suite
                else run_in_turn(partial(run_sandboxed, runner, stage(), check))
                for check in checks
            ]
    except Refusal as refusal:
        log = f"{refusal.message}\n{refusal.remedy}".strip()
        return [Outcome(log, reason=refusal.code)] * len(checks)


def _run_suites(
    repo: Repo, base: str, commit: str, runner: Runner, checks: list[Check], folder: Path
) -> dict[Suite, SuiteRun]:
    """Run each adopted suite once, however many rounds require tests of it."""
    runs = {}
    for suite in dict.fromkeys(check.suite for check in checks if check.suite):
        own = [check for check in checks if check.suite == suite]
        guarded = files_of(name for check in own for name in check.tests or [])
        seconds = max(check.timeout_seconds for check in own)
        setup = set_up(repo, base, commit, runner, suite, folder)
        runs[suite] = run_in_turn(
            partial(run_suite, setup, setup.sides.as_tested, guarded, seconds)
        )
    return runs


def run_in_turn(run: Callable[[], _Ran]) -> _Ran:
    with TURNS.together():
        outcome = run()
    if outcome.reason == "time_limit":  # Perhaps only because the machine was busy.
        with TURNS.alone():
            return run()
    return outcome


def _kept_artifacts(checks: list[Check], outcomes: list[Outcome]) -> dict[str, bytes]:
    """Return as many artifacts as fit in the limits, the latest round's first."""
    kept: dict[str, bytes] = {}
    room = limits.ARTIFACT_BYTES
    for check, outcome in reversed(list(zip(checks, outcomes, strict=True))):
        for path, content in outcome.artifacts.items():
            if len(content) <= room and len(kept) < limits.ARTIFACT_FILES:
                kept[f"round-{check.round}/{path}"] = content
                room -= len(content)
    return kept


def explain_failure(run: GateRun) -> list[str]:
    """Explain to a person why each check failed, with its failing tests and its log's end."""
    lines = []
    if run.transcript.harness_touched:
        lines.append(f"The entry changes {CHECKS_FOLDER}, which fails it. Undo those changes.")
    for check, log in zip(run.transcript.checks, run.logs, strict=True):
        if check.status != "passed":
            lines += explain_check(check, log)
    return lines


def explain_check(check: CheckResult, log: CheckLog) -> list[str]:
    lines = [f"{check.name}: {REASONS.get(log.reason, log.reason)} ({log.reason})"]
    failing = [f"  {test.status}: {test.name}" for test in check.tests if test.status != "passed"]
    lines += failing[:TESTS_SHOWN]
    if len(failing) > TESTS_SHOWN:
        lines.append(f"  and {len(failing) - TESTS_SHOWN} more")
    if end := log.text.rstrip()[-LOG_CHARACTERS_SHOWN:].splitlines()[-LOG_LINES_SHOWN:]:
        lines += ["  The end of its log:", *(f"    {line}" for line in end)]
    return lines
