"""Tries a round's checks on the default branch before the round opens (rule 2.5)."""

from datetime import datetime

from django.db.models import F, QuerySet

from accounts.models import Switches
from launchpad import limits
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.checks import harness_digest, read_checks
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.publishing import notes_on_publishing
from launchpad.gate.trial import try_checks
from launchpad.git.repo import Repo
from launchpad.git.whole_tree import require_whole_tree
from launchpad.protocol.events import ROUND_HELD
from launchpad.rulebook.phases import Phase
from launchpad.text import printable
from rounds import checkouts
from rounds.branches import read_file_of
from rounds.events import as_creator, notify
from rounds.locking import lock_round
from rounds.models import Pod, Round
from rounds.start import readiness_of


def due_to_try_checks(now: datetime) -> QuerySet[Round]:
    untried = Round.objects.filter(phase=Phase.BRIEFED).exclude(tried_commit=F("pod__head"))
    return untried.select_related("pod", "brief")


def can_be_tried(round: Round, now: datetime) -> bool:
    return round.has_checks and readiness_of(round).has_its_base(now)


def try_round_checks(round: Round) -> None:
    """Hold the round for whatever `launchpad pod check` would report as a problem."""
    head = round.pod.head
    note = digest = ""
    with checkouts.checkout(round.pod.bundle) as repo:
        try:
            _require_valid_files(repo, round.pod)
            digest = harness_digest(repo, head)
            problems, note = _run_checks(repo, head, round)
        except Refusal as refusal:
            problems = [refusal.with_remedy]

    with lock_round(round) as chain:
        if round.phase == Phase.BRIEFED and round.pod.head == head:
            round.tried_commit, round.harness_digest = head, digest
            round.check_problems = [printable(problem) for problem in problems]
            round.trial_note = printable(note)
            round.save()
            if problems:
                notify(as_creator(round.pod.creator), ROUND_HELD, round, chain.now)


def _require_valid_files(repo: Repo, pod: Pod) -> None:
    require_whole_tree(repo, pod.head)
    file, _ = read_file_of(pod, repo, pod.head)
    # An agent was registered after the push that named it, and the terms are from before that push.
    if file and pod.file_problem:
        raise Refusal("no_such_agent", pod.file_problem, remedy="Push again.", rule="9.1")
    numbers = (number for number in pod.rounds_with_checks if number <= limits.ROUNDS_PER_POD)
    read_checks(repo, pod.head, max(numbers, default=1))


def _run_checks(repo: Repo, head: str, round: Round) -> tuple[list[str], str]:
    """Return the checks' problems and a note. If the site cannot run them, there are none."""
    if not Switches.current().house_engine:
        return [], "The site did not try these checks, as it runs none itself."
    try:
        runner = open_runner(round.runner)
        trial = try_checks(repo, base=head, round=round.number, runner=runner)
    except MachineFault as fault:
        advice = notes_on_publishing(round.runner) if fault.code == "no_image" else []
        return [], " ".join(["The site could not try these checks.", fault.message, *advice])
    if trial.problems and round.runner != round.pod.runner:
        return trial.problems, (
            f"Round {round.number} keeps its brief's runner. If its checks need the pod's new one,"
            " cancel it, so its prize rolls over, and move its brief and checks to the next round."
        )
    return trial.problems, ""
