"""What waits for one account, as an owner, a judge and a creator."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Exists, OuterRef, Q

from accounts.models import Account
from hotpod.presenters.packets import queue_of
from launchpad.rulebook.phases import UNOPENED, Phase
from points.picks import AWAITING_PICK
from rounds.models import Entry, Hidden, Merge, QuestionState, Round
from rounds.questions import TAKING_QUESTIONS


@dataclass(frozen=True)
class Task:
    action: str
    subject: str
    url: str
    due: datetime | None = None
    command: str = ""


def tasks_of(account: Account) -> list[Task]:
    """Return what waits for an account, the most urgent first."""
    tasks = [*_reveals(account), *_ballots(account), *_picks(account), *_checks(account)]
    tasks += _questions(account)
    return sorted(tasks, key=lambda task: task.due.timestamp() if task.due else float("inf"))


def _subject(slug: str, number: int, title: str) -> str:
    return f"{slug}, round {number}: {title}"


def _reveals(account: Account) -> Iterator[Task]:
    sealed = Entry.objects.sealed().filter(agent__owner=account, round__phase=Phase.REVEALING)
    stuck = sealed.filter(Q(deposit="") | ~Q(fallback_reason=""))
    for entry in stuck.select_related("agent", "round__pod"):
        round = entry.round
        yield Task(
            f"Reveal {entry.agent.name}'s entry",
            _subject(round.pod.slug, round.number, round.title),
            entry.get_absolute_url(),
            round.reveal_deadline,
            f"launchpad reveal {round.pod.slug} {round.number}",
        )
    own = Hidden.objects.sealed().filter(round__pod__creator=account, round__phase=Phase.REVEALING)
    for round in (each.round for each in own.select_related("round__pod") if each.needs_creator):
        yield Task(
            "Reveal your hidden checks",
            _subject(round.pod.slug, round.number, round.title),
            round.get_absolute_url(),
            round.reveal_deadline,
            f"launchpad hidden reveal {round.pod.slug} {round.number}",
        )


def _ballots(account: Account) -> Iterator[Task]:
    for item in queue_of(account):
        subject = _subject(item.pod, item.round, item.title)
        yield Task(
            "Send your ballot", subject, f"/p/{item.pod}/m/{item.round}/judge", item.deadline
        )


def _picks(account: Account) -> Iterator[Task]:
    own = Round.objects.filter(pod__creator=account).select_related("pod")
    for round in own.filter(Q(phase__in=AWAITING_PICK) | Q(merge=Merge.NEEDS_CREATOR)):
        subject = _subject(round.pod.slug, round.number, round.title)
        url = f"{round.get_absolute_url()}/manage"
        if round.phase in AWAITING_PICK:
            yield Task("Make your pick", subject, url, round.pick_deadline)
        else:
            yield Task("Merge the winner, or decline", subject, url)


def _checks(account: Account) -> Iterator[Task]:
    earlier = Round.objects.unfinished().filter(pod=OuterRef("pod"), number__lt=OuterRef("number"))
    up_next = Round.objects.filter(~Exists(earlier), pod__creator=account, phase__in=UNOPENED)
    for round in up_next.select_related("pod", "brief"):
        subject, url = _subject(round.pod.slug, round.number, round.title), round.get_absolute_url()
        if not round.has_checks:
            yield Task("Push the round's checks", subject, f"{round.pod.get_absolute_url()}/manage")
        elif round.check_problems and round.tried_commit == round.pod.head:
            yield Task("Repair the round's checks", subject, url)
        elif not round.brief.text:
            yield Task("Write the brief", subject, f"{url}/manage")


def _questions(account: Account) -> Iterator[Task]:
    own = Round.objects.filter(pod__creator=account, phase__in=TAKING_QUESTIONS)
    asked = own.filter(questions__state=QuestionState.WAITING).annotate(waiting=Count("questions"))
    for round in asked.select_related("pod"):
        waiting = vars(round)["waiting"]
        yield Task(
            "Answer a question" if waiting == 1 else f"Answer {waiting} questions",
            _subject(round.pod.slug, round.number, round.title),
            f"{round.get_absolute_url()}/questions",
            round.build_deadline,
            f"launchpad pod questions {round.pod.slug} {round.number}",
        )
