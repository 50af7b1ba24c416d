"""Trying hidden checks before they are sealed, which also finds the tests that count."""

from dataclasses import dataclass

from launchpad.errors import Refusal
from launchpad.gate.checks import CheckFile, read_checks
from launchpad.gate.hidden import laid_over, run_hidden
from launchpad.gate.hidden_checks import HiddenChecks, HiddenResult, own_check_path
from launchpad.gate.run import LOG_LINES_SHOWN, run_gate
from launchpad.gate.runners import Runner
from launchpad.gate.verdict import some_names
from launchpad.git.repo import Repo


@dataclass(frozen=True)
class HiddenTrial:
    checks: HiddenChecks  # With their tests pinned.
    on_base: HiddenResult
    notes: list[str]


def try_hidden(
    repo: Repo,
    hidden: HiddenChecks,
    *,
    round: int,
    base: str,
    runner: Runner,
    reference: str | None = None,
) -> HiddenTrial:
    """Refuse checks that report nothing, differ from run to run, or fail the reference."""

    def run_twice(commit: str, where: str) -> HiddenResult:
        first, second = (
            run_hidden(repo, hidden, round=round, base=base, commit=commit, runner=runner)
            for _ in range(2)
        )
        if differing := {test.name for test in set(first.tests) ^ set(second.tests)}:
            fault = f"gave different results on {where}: {some_names(differing)}"
            raise _refusal(hidden, fault, second, "Take chance and the time out of those tests.")
        return first

    if own := hidden.files.get(own_check_path(round)):
        CheckFile.parse(own.content, own_check_path(round))  # So that a refusal names this file.
    on_base = run_twice(base, "the base")
    best = run_twice(reference, "the reference") if reference else on_base
    if not best.tests:
        remedy = "Fix them. If they run only once the work is done, give it with --reference REF."
        where = "the reference" if reference else "the base"
        raise _refusal(hidden, f"report no test on {where}", best, remedy)

    names = {test.name for test in best.tests if test.status != "skipped"}
    with laid_over(repo, hidden, round=round, base=base) as (scratch, laid):
        declared = set(read_checks(scratch, laid, round)[-1].tests or ())
    notes = []
    if own:
        names |= declared
    elif added := names - _visible_tests(repo, round, base, runner):
        names = added
    else:
        notes.append("They add no test, so the round's own tests count, as run with these files.")
    if not names:
        raise _refusal(hidden, "skip every test", best, "Have at least one test run.")

    pinned = HiddenChecks(files=hidden.files, tests=sorted(names))
    if reference and (failed := best.of(pinned.tests).failed):
        fault = f"fail on the reference: {some_names(set(failed))}"
        raise _refusal(hidden, fault, best, "Fix the tests, or the reference.")
    if not reference:
        notes.append("Nothing has shown that they can be passed: try --reference REF.")
    if not (on_base := on_base.of(pinned.tests)).failed:
        notes.append("They pass on the base, so they only catch an entry that breaks something.")
    return HiddenTrial(pinned, on_base, notes)


def _visible_tests(repo: Repo, round: int, base: str, runner: Runner) -> set[str]:
    if declared := read_checks(repo, base, round)[-1].tests:
        return set(declared)
    run = run_gate(repo, project="trial", round=round, base=base, commit=base, runner=runner)
    return {test.name for check in run.transcript.checks for test in check.tests}


def _refusal(hidden: HiddenChecks, fault: str, run: HiddenResult, remedy: str) -> Refusal:
    lines = [
        f"The hidden checks {fault}. Nothing was sealed.",
        f"  They were laid at {some_names(set(hidden.files))}. The end of their log:",
        *(f"    {line}" for line in run.log.strip().splitlines()[-LOG_LINES_SHOWN:]),
    ]
    return Refusal("hidden_trial_failed", "\n".join(lines), remedy=remedy)
