"""One race, from an adopted repository to entries that wait for the pick."""

import fcntl
import random
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from string import ascii_uppercase

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from hotpod.race.agents.specs import AgentSpec
from hotpod.race.base import Base, highest_branch_number, reopened, repository_of
from hotpod.race.models import Attempt, Race
from hotpod.race.results import folder_of
from hotpod.race.round import open_round, seal_hidden_checks
from hotpod.race.scoring import hidden_opening_of, score
from hotpod.race.working import Work, mark_stopped
from launchpad.cli.output import tell
from launchpad.errors import Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.git.worktree import Worktree
from launchpad.hidden.gathering import gather
from launchpad.hidden.trial import try_hidden
from launchpad.text import printable
from ledger import store
from rounds.models import Hidden, Round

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
    private = [*hidden, Path(race.repository), settings.DATA_DIR]
    work = Work(base, round.pod.slug, task, title, timeout, folder_of(race), private)
    with _running(race):
        tell(f"Race {race.number} has started. Each agent goes by a letter. Logs: {work.logs}")
        try:
            work.run(attempts)
        finally:
            if hidden_opening:
                hidden_opening_of(race).write_bytes(hidden_opening)
        score(race, base, work.passes, cross_tests=cross_tests and not work.stop.is_set())
    return race


def resume_race(race: Race, checkout: Worktree, *, cross_tests: bool) -> None:
    """Score the work that was finished when the race was cut short."""
    with _running(race):
        race.refresh_from_db()
        round = race.round
        unrevealed = Hidden.objects.filter(round=round, reveal_record=None).exists()
        if unrevealed and not (race.is_scored or hidden_opening_of(race).exists()):
            raise Refusal(
                "race_killed",
                f"Race {race.number} was killed while only its memory held the hidden tests' seal.",
                remedy="Any finished work is on its branches.",
            )
        for attempt in race.attempts.filter(result="", tree=""):
            mark_stopped(attempt)
            attempt.save()
        with reopened(checkout, race.head, store.get(round.base_bundle), round.runner) as base:
            score(race, base, {}, cross_tests=cross_tests)


@contextmanager
def _running(race: Race) -> Iterator[None]:
    """Keep other processes from resuming the race, and say how to go on after Ctrl-C."""
    folder_of(race).mkdir(exist_ok=True)
    with (folder_of(race) / "running.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Refusal("race_running", f"Race {race.number} is still running.") from None
        try:
            yield
        except KeyboardInterrupt:
            resume = f"`hotpod races resume {race.number}`"
            if not race.is_scored:
                tell(
                    f"Race {race.number} was cut short. The agents' work is on the branches"
                    f" race-{race.number}-*, and {resume} finishes the scoring."
                )
                raise
            tell(f"The cross-tests were skipped. {resume} runs them.")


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
