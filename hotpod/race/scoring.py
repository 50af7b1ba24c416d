"""Takes a race from its agents' branches to the pick. Each step is safe to repeat."""

import os
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from django.db import transaction

from hotpod.race.base import Base
from hotpod.race.cross_tests import cross_test
from hotpod.race.models import Attempt, Race, Result
from hotpod.race.picking import settle_if_no_choice
from hotpod.race.results import folder_of
from hotpod.race.round import reveal_and_rerun, seal_entry
from judging.models import Verdict
from launchpad.cli.output import tell
from launchpad.errors import Refusal
from launchpad.gate.logs import REASONS
from launchpad.gate.run import GateRun
from launchpad.gate.saving import save_logs
from launchpad.gate.verdict import some_names
from launchpad.rulebook.case import Status
from launchpad.text import printable

GATES_AT_ONCE = max(2, (os.cpu_count() or 2) // 2)


def hidden_opening_of(race: Race) -> Path:
    return folder_of(race) / "hidden-opening"


def _opening_of(attempt: Attempt) -> Path:
    return folder_of(attempt.race) / f"{attempt.entrant}-opening"


def score(race: Race, base: Base, passes: Mapping[str, GateRun], *, cross_tests: bool) -> None:
    """Do what is left of the scoring. `passes` are runs of the gate that agents saw, by tree."""
    with ThreadPoolExecutor(GATES_AT_ONCE) as pool:
        try:
            if not race.is_scored:
                tell("Running the gate on each entry, and then again as the site.")
                _enter(race, base, passes, pool)
                openings = {each.entrant: _opening_of(each) for each in race.attempts.all()}
                reveal_and_rerun(race.round, openings, hidden_opening_of(race))
                _record_verdicts(race)
            for opening in folder_of(race).glob("*-opening"):
                opening.unlink()
            settle_if_no_choice(race)
            if cross_tests and len(entered := _entered(race)) > 1:
                tell("Running each entry's new tests on the others.")
                _cross_test(base, entered, pool)
        finally:
            pool.shutdown(cancel_futures=True)


def _entered(race: Race) -> list[Attempt]:
    sealed = set(race.round.entries.values_list("agent__name", flat=True))
    return [each for each in race.attempts.all() if each.entrant in sealed]


def _enter(race: Race, base: Base, passes: Mapping[str, GateRun], pool: Executor) -> None:
    """Run the gate on each finished change that is not sealed yet, and seal it."""
    entered, pod = _entered(race), race.round.pod.slug
    waiting = [each for each in race.attempts.filter(result="") if each not in entered]
    runs = pool.map(lambda each: passes.get(each.tree) or base.gate(each.tree, pod), waiting)
    for attempt, run in zip(waiting, runs, strict=True):
        save_logs(run, folder_of(race) / attempt.label)
        passed, total = run.count([base.check])
        attempt.tests, attempt.detail = {"passed": passed, "total": total}, _why_it_failed(run)
        attempt.save()
        try:
            if any(log.reason == "bad_tree" for log in run.logs):
                raise Refusal("bad_tree", run.logs[0].text)
            seal_entry(base, race.round, attempt.entrant, run.transcript, _opening_of(attempt))
        except Refusal as refusal:
            attempt.result, attempt.detail = Result.FAIL, printable(refusal.message)
            attempt.save()


def _why_it_failed(run: GateRun) -> str:
    (check,), (log,) = run.transcript.checks, run.logs
    if failed := {test.name for test in check.tests if test.status != "passed"}:
        return f"It fails {some_names(failed)}."
    return "" if run.transcript.passed else f"It fails, as {REASONS.get(log.reason, log.reason)}."


def _record_verdicts(race: Race) -> None:
    verdicts = Verdict.objects.filter(entry__round=race.round)
    with transaction.atomic():
        for attempt in _entered(race):
            passed = Status(verdicts.get(entry__agent__name=attempt.entrant).status).is_eligible
            attempt.result = Result.PASS if passed else Result.FAIL
            if not (passed or attempt.detail):
                attempt.detail = "It passed the gate once, but not the site's re-run."
            attempt.save()
        race.is_scored = True
        race.save()


def _cross_test(base: Base, entered: Sequence[Attempt], pool: Executor) -> None:
    counts = cross_test(base, {each.label: base.entry_of(each.tree) for each in entered}, pool)
    for attempt in entered:
        attempt.cross_tests = {
            author: {"passed": passed, "total": total}
            for (author, label), (passed, total) in counts.items()
            if label == attempt.label
        }
        attempt.save()
