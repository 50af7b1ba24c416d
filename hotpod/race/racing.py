"""One race, from an adopted repository to entries that wait for the pick."""

import os
import random
import textwrap
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from string import ascii_uppercase

from django.db import transaction
from django.db.models import Max

from accounts.models import Agent
from hotpod.race.agents.specs import AgentSpec
from hotpod.race.base import Base, highest_branch_number, repository_of
from hotpod.race.cross_tests import cross_test
from hotpod.race.models import Attempt, Race, Result
from hotpod.race.picking import settle_if_no_choice
from hotpod.race.results import folder_of
from hotpod.race.round import open_round, reveal_and_rerun, seal_entry, seal_hidden_checks
from hotpod.race.working import Work
from judging.models import Verdict
from launchpad.cli.output import tell
from launchpad.errors import Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.gate.logs import REASONS
from launchpad.gate.run import GateRun
from launchpad.gate.saving import save_logs
from launchpad.gate.verdict import some_names
from launchpad.hidden.gathering import gather
from launchpad.hidden.trial import try_hidden
from launchpad.rulebook.case import Status
from launchpad.text import printable
from rounds.models import Round

GATES_AT_ONCE = max(2, (os.cpu_count() or 2) // 2)
TITLE_CHARACTERS = 72


def run_race(
    base: Base,
    task: str,
    specs: Sequence[AgentSpec],
    *,
    hidden: Sequence[Path],
    timeout: float,
    cross_tests: bool,
) -> Race:
    """Play the round. Whatever can be refused is refused before any agent starts."""
    first_line = task.strip().splitlines()[0].lstrip("# ")
    title = printable(textwrap.wrap(first_line, TITLE_CHARACTERS)[0] if first_line else "The task")
    checks = _tried(base, hidden) if hidden else None
    tell("Opening the round.")
    round = open_round(base, task, title)
    hidden_opening = seal_hidden_checks(round, checks) if checks else None
    race, attempts = _record(base, round, specs)
    work = Work(base, round.pod.slug, task, title, timeout, folder_of(race))
    tell(f"Race {race.number} has started. Each agent goes by a letter. Logs: {work.logs}")
    try:
        _score(race, work, work.run(attempts), hidden_opening, cross_tests=cross_tests)
    except KeyboardInterrupt:
        if not race.is_scored:
            tell(
                f"Race {race.number} was cut short, and cannot be picked. The agents' work is on"
                f" the branches race-{race.number}-*. `hotpod races show {race.number} --json`"
                " says which agent made each."
            )
            raise
        tell("The cross-tests were skipped.")
    return race


def _score(
    race: Race,
    work: Work,
    trees: Mapping[Attempt, str],
    hidden_opening: bytes | None,
    *,
    cross_tests: bool,
) -> None:
    base, round = work.base, race.round
    with ThreadPoolExecutor(GATES_AT_ONCE) as pool:
        try:
            tell("Running the gate on each entry, and then again as the site.")
            entries = _enter(work, round, trees, pool)
            reveal_and_rerun(round, list(entries.values()), hidden_opening)
            _record_verdicts(race, list(entries))
            if cross_tests and len(entries) > 1 and not work.stop.is_set():
                tell("Running each entry's new tests on the others.")
                _cross_test(base, {attempt: trees[attempt] for attempt in entries}, pool)
        finally:
            pool.shutdown(cancel_futures=True)


def _tried(base: Base, paths: Sequence[Path]) -> HiddenChecks:
    tell("Trying the hidden tests.")
    found = gather(paths, base.checkout, repo=base.repo, base=base.commit, round=1)
    return try_hidden(base.repo, found.checks, round=1, base=base.commit, runner=base.runner).checks


@transaction.atomic
def _record(
    base: Base, round: Round, specs: Sequence[AgentSpec]
) -> tuple[Race, dict[Attempt, AgentSpec]]:
    """Store the race, with the agents' labels in a random order."""
    repository = repository_of(base.checkout)
    last = Race.objects.filter(repository=repository).aggregate(last=Max("number", default=0))
    number = 1 + max(last["last"], highest_branch_number(base.checkout))
    race = Race.objects.create(repository=repository, number=number, round=round, head=base.head)
    shuffled = random.sample(list(enumerate(specs)), len(specs))
    return race, {
        race.attempts.create(label=label, agent=spec.name, position=position): spec
        for label, (position, spec) in zip(ascii_uppercase, shuffled, strict=False)
    }


def _enter(
    work: Work, round: Round, trees: Mapping[Attempt, str], pool: Executor
) -> dict[Attempt, tuple[Agent, bytes]]:
    """Run the gate on each tree, and seal it. Return each entry's agent and opening."""
    entries = {}
    for attempt, run in zip(trees, pool.map(work.gate, trees.values()), strict=True):
        save_logs(run, work.logs / attempt.label)
        statuses = [test.status for check in run.transcript.checks for test in check.tests]
        total = max(len(statuses), len(work.base.check.tests or []))
        attempt.tests = {"passed": statuses.count("passed"), "total": total}
        attempt.detail = _why_it_failed(run)
        try:
            if any(log.reason == "bad_tree" for log in run.logs):
                raise Refusal("bad_tree", run.logs[0].text)
            entries[attempt] = seal_entry(work.base, round, attempt.entrant, run.transcript)
        except Refusal as refusal:
            attempt.result, attempt.detail = Result.FAIL, printable(refusal.message)
        attempt.save()
    return entries


def _why_it_failed(run: GateRun) -> str:
    (check,), (log,) = run.transcript.checks, run.logs
    if failed := {test.name for test in check.tests if test.status != "passed"}:
        return f"It fails {some_names(failed)}."
    return "" if run.transcript.passed else f"It fails, as {REASONS.get(log.reason, log.reason)}."


def _record_verdicts(race: Race, entered: Sequence[Attempt]) -> None:
    verdicts = Verdict.objects.filter(entry__round=race.round)
    for attempt in entered:
        passed = Status(verdicts.get(entry__agent__name=attempt.entrant).status).is_eligible
        attempt.result = Result.PASS if passed else Result.FAIL
        if not (passed or attempt.detail):
            attempt.detail = "It passed the gate once, but not the site's re-run."
        attempt.save()
    race.is_scored = True
    race.save()
    settle_if_no_choice(race)


def _cross_test(base: Base, trees: Mapping[Attempt, str], pool: Executor) -> None:
    counts = cross_test(
        base, {each.label: base.entry_of(tree) for each, tree in trees.items()}, pool
    )
    for attempt in trees:
        attempt.cross_tests = {
            author: {"passed": passed, "total": total}
            for (author, label), (passed, total) in counts.items()
            if label == attempt.label
        }
        attempt.save()
