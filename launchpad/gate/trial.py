"""Tries a round's checks before the round does."""

from dataclasses import dataclass, field, replace

from launchpad.errors import Invalid
from launchpad.gate.checks import CHECKS_FOLDER, Check, read_checks
from launchpad.gate.logs import CheckLog
from launchpad.gate.missing import unasked_failures
from launchpad.gate.run import GateRun, explain_check, run_gate
from launchpad.gate.runners import Runner
from launchpad.gate.suite.verdict import UNTOUCHED
from launchpad.gate.transcript import CheckResult
from launchpad.gate.verdict import name_difference, some_names
from launchpad.git.repo import Repo

RUNS = 2
REPORT_EVERY_TEST = (
    "Make it report every test, as failed where the work is missing: a test should import what"
    " does not exist yet inside its own body."
)


@dataclass
class Trial:
    problems: list[str] = field(default_factory=list)  # Each keeps the round from opening.
    notes: list[str] = field(default_factory=list)


def try_checks(
    repo: Repo,
    *,
    base: str,
    round: int,
    runner: Runner,
    reference: str | None = None,
) -> Trial:
    base = repo.resolve(base)
    reference = reference and repo.resolve(reference)
    try:
        checks = read_checks(repo, base, round)
    except Invalid as refusal:
        return Trial(problems=[refusal.with_remedy])
    trial = Trial()

    def run_repeatedly(commit: str, where: str) -> GateRun:
        first, *others = (
            run_gate(
                repo,
                project="trial",
                round=round,
                base=base,
                commit=commit,
                runner=runner,
                is_trial=True,
            )
            for _ in range(RUNS)
        )
        trial.problems += _disagreements(first, others, where)
        return first

    run = run_repeatedly(base, "the base")
    asked = frozenset(name for check in checks for name in check.asked)
    for check, result, log in zip(checks, run.transcript.checks, run.logs, strict=True):
        _examine_on_base(trial, replace(check, asked=asked), result, log, round)
    if not reference:
        trial.notes.append("Nothing has shown that the checks can be passed: try --reference REF.")
        return trial
    run = run_repeatedly(reference, "the reference")
    if run.transcript.harness_touched:
        trial.problems.append("The reference's checks are not the base's. Rebase it on the base.")
    for result, log in zip(run.transcript.checks, run.logs, strict=True):
        if result.status != "passed":
            trial.problems.append(_told("The reference does not pass", result, log))
    return trial


def _examine_on_base(
    trial: Trial, check: Check, result: CheckResult, log: CheckLog, round: int
) -> None:
    subject, earlier = f"Round {check.round}'s check", check.round < round
    if not result.tests:
        lead = f"{subject} reports no test on the base"
        remedy = f"Fix the cause that is named here. {REPORT_EVERY_TEST}"
        trial.problems.append(_told(lead, result, log, remedy))
    elif difference := name_difference(check, result.tests):
        trial.problems.append(
            f"{subject} does not report the names it declares: {difference}. If the names have"
            " changed, correct `tests` in its check.json. For an adopted suite,"
            f" `launchpad pod init --round {check.round}` does. {REPORT_EVERY_TEST}"
        )
    elif check.suite and _cannot_be_passed(check, result):
        lead = f"{subject} fails on the base in ways that no round asks entries to fix"
        remedy = f"Fix that, or run `launchpad pod init --round {round}` to learn the tests again."
        trial.problems.append(_told(lead, result, log, remedy))
    elif check.suite and earlier and result.status != "passed":
        # A new test that imports what does not exist yet takes the old ones in its file with it.
        trial.notes.append(f"{subject} fails on the base, so every entry must pass that too.")
    elif earlier and result.status != "passed":
        lead = f"{subject} fails on the base, so every entry would have to fix that too"
        remedy = (
            "Commit work that passes it. Or, as when that round had no winner, remove it with"
            f" `git rm -r {CHECKS_FOLDER}/round-{check.round}`."
            f" If round {check.round} is still to be played, try --round {check.round}."
        )
        trial.problems.append(_told(lead, result, log, remedy))
    elif not earlier and result.status == "passed":
        trial.notes.append(f"{subject} passes on the base, so an entry that does nothing passes.")
    if not earlier and not check.tests:
        trial.notes.append(f"{subject} lists no `tests`, so a run that skips some still passes.")


def _cannot_be_passed(check: Check, result: CheckResult) -> bool:
    failing = {test.name for test in result.tests if test.status != "passed"}
    return UNTOUCHED in failing or bool(unasked_failures(check, result))


def _disagreements(first: GateRun, others: list[GateRun], where: str) -> list[str]:
    problems = []
    for one, *repeated in zip(*(run.transcript.checks for run in [first, *others]), strict=True):
        if other := next((result for result in repeated if result != one), None):
            names = {test.name for test in set(one.tests) ^ set(other.tests)}
            what = some_names(names) or f"{one.status}, then {other.status}"
            problems.append(
                f"Round {one.round}'s check gave different results on {where}: {what}."
                " An honest entry could be taken for a false claim. Make the result depend on"
                " nothing but the code, or take those tests out of the check."
            )
    return problems


def _told(lead: str, result: CheckResult, log: CheckLog, remedy: str = "") -> str:
    return "\n".join([f"{lead}. {remedy}".rstrip(), *explain_check(result, log)])
