"""Trying a round's checks on the default branch, before a broken one wastes it (rule 2.5)."""

from datetime import datetime

from django.db.models import F

from accounts.models import Switches
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.checks import harness_digest, read_checks
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.publishing import notes_on_publishing
from launchpad.gate.trial import try_checks
from launchpad.git.repo import Repo
from launchpad.git.whole_tree import require_whole_tree
from launchpad.rulebook.phases import Phase
from launchpad.text import printable
from rounds import checkouts
from rounds.locking import lock_round
from rounds.models import Round


def due_a_trial(now: datetime) -> list[Round]:
    untried = Round.objects.filter(phase=Phase.BRIEFED).exclude(tried_commit=F("pod__head"))
    return [round for round in untried.select_related("pod") if round.has_checks]


def try_round_checks(round: Round) -> None:
    head = round.pod.head
    note = digest = ""
    with checkouts.checkout(round.pod.bundle) as repo:
        try:
            require_whole_tree(repo, head)
            read_checks(repo, head, round.number)
            digest = harness_digest(repo, head)
            problems, note = _run_checks(repo, head, round)
        except Refusal as refusal:
            problems = [refusal.with_remedy]

    with lock_round(round):
        if round.phase == Phase.BRIEFED and round.pod.head == head:
            round.tried_commit, round.harness_digest = head, digest
            round.check_problems = [printable(problem) for problem in problems]
            round.trial_note = printable(note)
            round.save()


def _run_checks(repo: Repo, head: str, round: Round) -> tuple[list[str], str]:
    """A site that cannot run them is no reason to hold the round: its judges have machines."""
    if not Switches.current().house_engine:
        return [], "The site did not try these checks, as it runs none itself."
    try:
        runner = open_runner(round.runner)
        trial = try_checks(repo, base=head, round=round.number, runner=runner, repeats=1)
    except MachineFault as fault:
        advice = notes_on_publishing(round.runner) if fault.code == "no_image" else []
        return [], " ".join(["The site could not try these checks.", fault.message, *advice])
    return trial.blocking, "" if trial.blocking else "\n".join(trial.problems)
