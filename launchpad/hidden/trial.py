"""Trying hidden checks before they are sealed, which also finds the tests that count."""

from dataclasses import dataclass

from launchpad.gate.checks import Check, CheckFile, read_checks
from launchpad.gate.hidden import run_hidden
from launchpad.gate.hidden_checks import HiddenChecks, HiddenResult, own_check_path
from launchpad.gate.run import run_gate
from launchpad.gate.runners import Runner
from launchpad.gate.suite.verdict import whole_file
from launchpad.gate.verdict import some_names
from launchpad.git.repo import Repo
from launchpad.hidden.refusal import failed_trial
from launchpad.hidden.suite_tests import added_tests

ADD_NO_TEST = "The trial saw no new test, so the round's own tests count, as run with these files."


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
    check, notes = read_checks(repo, base, round)[-1], []
    own = hidden.files.get(own_check_path(round))
    own_check = own and CheckFile.parse(own.content, own_check_path(round))
    if own_check and own_check.steps:
        remedy = "Give it `run`. To add tests to the round's adopted suite, name just their files."
        raise failed_trial(hidden, "have a check.json with `steps`", "", remedy)
    if check.suite and not own:
        added = added_tests(repo, hidden, check, base=base, commit=reference or base, runner=runner)
        hidden = HiddenChecks(files=hidden.files, tests=sorted(added or check.tests or []))
        notes += [] if added else [ADD_NO_TEST]

    def run_twice(commit: str, where: str) -> HiddenResult:
        first, second = (
            run_hidden(repo, hidden, round=round, base=base, commit=commit, runner=runner)
            for _ in range(2)
        )
        if differing := {test.name for test in set(first.tests) ^ set(second.tests)}:
            fault = f"gave different results on {where}: {some_names(differing)}"
            remedy = "Make those tests independent of randomness and of the time."
            raise failed_trial(hidden, fault, second.log, remedy)
        return first

    on_base = run_twice(base, "the base")
    best = run_twice(reference, "the reference") if reference else on_base
    if not best.tests:
        remedy = "Fix them. If they run only once the work is done, give it with --reference REF."
        where = "the reference" if reference else "the base"
        raise failed_trial(hidden, f"report no test on {where}", best.log, remedy)

    if not hidden.tests:
        names = {test.name for test in best.tests if test.status != "skipped"}
        if own_check:
            names |= set(own_check.tests or ())
        elif added := names - _visible_tests(repo, check, base, runner):
            names = added
        else:
            notes.append(ADD_NO_TEST)
        if not names:
            raise failed_trial(hidden, "skip every test", best.log, "Make at least one test run.")
        hidden = HiddenChecks(files=hidden.files, tests=sorted(names))
        on_base, best = on_base.of(hidden.tests), best.of(hidden.tests)

    if reference and best.failed:
        fault = f"fail on the reference: {some_names(set(best.failed))}"
        raise failed_trial(hidden, fault, best.log, "Fix the tests, or the reference.")
    if check.suite and (whole := {name for name in on_base.failed if whole_file(name) is not None}):
        notes.append(
            f"Some do not load on the base: {some_names(whole)}. "
            "Their tests count where they load. Where no test of one runs, that is one failure."
        )
    if not reference:
        notes.append("Nothing has shown that they can be passed: try --reference REF.")
    if not on_base.failed:
        notes.append("They pass on the base, so they only catch an entry that breaks something.")
    return HiddenTrial(hidden, on_base, notes)


def _visible_tests(repo: Repo, check: Check, base: str, runner: Runner) -> set[str]:
    if check.tests:
        return set(check.tests)
    run = run_gate(repo, project="trial", round=check.round, base=base, commit=base, runner=runner)
    return {test.name for result in run.transcript.checks for test in result.tests}
