"""Questions about a brief, and the creator's answers (rule 2.13)."""

from datetime import datetime

from django.db.models import QuerySet

from accounts.models import Account
from accounts.standing import require_not_suspended
from launchpad import limits
from launchpad.errors import Forbidden, NotFound, Refusal
from launchpad.protocol.events import QUESTION_ASKED, QUESTION_DISMISSED
from launchpad.protocol.records import QuestionAnswered
from launchpad.protocol.requests import AnswerForm, QuestionForm
from launchpad.rulebook.invited import listed
from launchpad.rulebook.phases import Phase
from rounds.announcements import require_room, salted_hash
from rounds.events import as_creator, notify
from rounds.locking import lock_round, require_creator
from rounds.models import Announcement, Question, QuestionState, Round

TAKING_QUESTIONS = (Phase.BRIEFED, Phase.BUILDING)


def takes_questions(round: Round, now: datetime) -> bool:
    deadline = round.build_deadline
    return round.phase in TAKING_QUESTIONS and not (deadline and now >= deadline)


def ask(asker: Account, round: Round, form: QuestionForm) -> Question:
    """Put a question to the creator. One that this account has left waiting is not repeated."""
    require_not_suspended(asker)
    with lock_round(round) as chain:
        _require_open(round, chain.now)
        _require_invited(asker, round)
        unanswered = round.questions.filter(asker=asker).exclude(state=QuestionState.ANSWERED)
        if same := unanswered.filter(text=form.text, state=QuestionState.WAITING).first():
            return same
        if unanswered.count() >= limits.UNANSWERED_QUESTIONS:
            raise Refusal(
                "too_many_questions",
                f"You have {limits.UNANSWERED_QUESTIONS} unanswered questions in round {round}.",
                remedy="You can ask again once the creator has answered one.",
                rule="2.13",
            )
        question = round.questions.create(asker=asker, at=chain.now, text=form.text)
        creator = as_creator(round.pod.creator)
        notify(creator, QUESTION_ASKED, round, chain.now, question=question.pk)
        return question


def answer(creator: Account, question: Question, form: AnswerForm) -> Announcement:
    """Publish a question with its answer. Nothing that is published names the asker."""
    round, asked = question.round, form.question or question.text
    require_creator(creator, round.pod)
    salt, digest = salted_hash(asked, form.text)
    with lock_round(round) as chain:
        require_answerable(question, chain.now)
        require_room(round.pod)
        question.state = QuestionState.ANSWERED
        question.save()
        chain.record(QuestionAnswered(round=round.number, hash=digest), creator.actor)
        return round.pod.announcements.create(
            round=round, at=chain.now, question=asked, text=form.text, salt=salt, hash=digest
        )


def dismiss(creator: Account, question: Question) -> None:
    """Tell the asker that no answer is coming. The creator may still change its mind."""
    round = question.round
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_answerable(question, chain.now)
        if question.state == QuestionState.WAITING:
            question.state = QuestionState.DISMISSED
            question.save()
            notify(question.asker.actor, QUESTION_DISMISSED, round, chain.now, question=question.pk)


def require_answerable(question: Question, now: datetime) -> None:
    """Reload a question, and refuse if it takes no answer. The caller holds its round's lock."""
    question.refresh_from_db(fields=["state"])
    if question.state == QuestionState.ANSWERED:
        raise Refusal(
            "already_answered",
            f"Question {question.pk} has its answer, which is final.",
            remedy="To add to it, make an announcement.",
            rule="2.13",
        )
    _require_open(question.round, now)


def unanswered_questions(round: Round) -> QuerySet[Question]:
    """Return the questions that are not public. An answered one is read as an announcement."""
    return round.questions.exclude(state=QuestionState.ANSWERED).select_related("asker")


def find_question(creator: Account, round: Round, number: int) -> Question:
    require_creator(creator, round.pod)
    if question := round.questions.filter(pk=number).first():
        return question
    raise NotFound(
        "no_such_question",
        f"Round {round} has no question {number}.",
        remedy=f"`launchpad pod questions {round.pod.slug} {round.number}` lists them.",
    )


def _require_open(round: Round, now: datetime) -> None:
    if not takes_questions(round, now):
        is_early = round.phase == Phase.PLANNED
        raise Refusal(
            "questions_closed",
            f"Round {round} takes questions and answers only from its brief to its build deadline.",
            remedy="Wait for the brief." if is_early else "The creator can still announce things.",
            rule="2.13",
        )


def _require_invited(asker: Account, round: Round) -> None:
    named = round.pod.entrants
    if named is not None and not asker.agents.filter(name__in=named).exists():
        raise Forbidden(
            "not_invited",
            f"{round.pod} takes questions only from the owners of {listed(named)}.",
            remedy="Ask in a pod that you can enter.",
            rule="2.13",
        )
