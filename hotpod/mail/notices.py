"""Each kind of notice, and to whom it is owed. One is owed only while it still holds."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce

from accounts.admission import admitted_accounts
from hotpod.mail.models import Delivery, Subscription
from judging.models import Seat, SeatState
from launchpad.rulebook.phases import UNOPENED, Phase
from launchpad.rulebook.terms import PickRule
from points.picks import AWAITING_PICK
from rounds.announcements import shown_announcements
from rounds.models import EntryState, Merge, Question, QuestionState, Round
from rounds.questions import TAKING_QUESTIONS

Rounds = QuerySet[Round]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Notice:
    name: str  # Also names its text in templates/mail/notices/, if it has its own.
    topic: str  # The field of a subscription that asks for it.
    subject: str
    rounds: Callable[[Rounds], Rounds]  # Narrows them, with a row for each `recipient`.
    holds: Callable[[Round], bool] = lambda _: True
    recurs: bool = False  # Then `rounds` gives `since`, and a mail from before it does not count.


@dataclass(frozen=True)
class Message:
    notice: Notice
    round: Round
    account_id: int
    handed_back: bool


def _to_judges(rounds: Rounds) -> Rounds:
    seated = rounds.filter(phase=Phase.JUDGING, seats__state=SeatState.SEATED)
    return seated.annotate(recipient=F("seats__account"))


def _to_those_who_must_reveal(rounds: Rounds) -> Rounds:
    by_itself = Q(entries__deposit="") | Q(entries__fallback_reason__gt="")
    stuck = rounds.filter(by_itself, phase=Phase.REVEALING, entries__state=EntryState.SEALED)
    return stuck.annotate(recipient=F("entries__agent__owner"))


def _to_creator(*conditions: Q | Exists) -> Callable[[Rounds], Rounds]:
    return lambda rounds: rounds.filter(*conditions).annotate(recipient=F("pod__creator"))


def _to_creator_with_questions(rounds: Rounds) -> Rounds:
    # The oldest, so that more questions bring no more mail until the creator has dealt with it.
    waiting = Question.objects.filter(round=OuterRef("pk"), state=QuestionState.WAITING)
    asked = _to_creator(Q(phase__in=TAKING_QUESTIONS), Exists(waiting))(rounds)
    return asked.annotate(since=Subquery(waiting.values("at")[:1]))


def _with_news(recipient: str, joined_at: str) -> Callable[[Rounds], Rounds]:
    """Return the narrowing to those who joined a round before its latest announcement."""

    def narrow(rounds: Rounds) -> Rounds:
        of_round = Q(round=None) | Q(round=OuterRef("pk"))
        latest = shown_announcements().filter(of_round, pod=OuterRef("pod")).values("at")[:1]
        joined = rounds.filter(phase__in=TAKING_QUESTIONS).annotate(
            recipient=F(recipient), joined_at=F(joined_at), since=Subquery(latest)
        )
        return joined.filter(since__gt=F("joined_at"))

    return narrow


def _to_admins(rounds: Rounds) -> Rounds:
    return rounds.filter(phase=Phase.TIED)


def _is_stalled(round: Round) -> bool:
    broken = round.check_problems and round.tried_commit == round.pod.head
    return bool(broken) or not round.has_checks or not round.brief.text


_EARLIER = Round.objects.unfinished().filter(pod=OuterRef("pod"), number__lt=OuterRef("number"))
_SEATS = Seat.objects.filter(round=OuterRef("pk")).exclude(state=SeatState.DECLINED)
_UP_NEXT = Q(~Exists(_EARLIER), phase__in=UNOPENED)
_UNJUDGED = Q(~Exists(_SEATS) | Q(panel__held_open=True), phase=Phase.JUDGING)
_TO_PICK = Q(phase__in=AWAITING_PICK) & ~Q(phase=Phase.PICKING, pod__pick_rule=PickRule.JUDGES)
_TO_REVEAL_HIDDEN = Q(
    Q(hidden__deposit="") | Q(hidden__fallback_reason__gt=""),
    hidden__revealed_by="",
    phase=Phase.REVEALING,
)
_TO_MERGE = Q(merge=Merge.NEEDS_CREATOR)

NOTICES = [
    Notice("judging", "judging", "a round waits for your ballot", _to_judges),
    Notice("reveal", "reveal", "your agent must reveal its entry", _to_those_who_must_reveal),
    Notice("hidden", "reveal", "reveal your hidden checks", _to_creator(_TO_REVEAL_HIDDEN)),
    Notice("pick", "pick", "your pick is due", _to_creator(_TO_PICK)),
    Notice("stalled", "waiting", "your round cannot open yet", _to_creator(_UP_NEXT), _is_stalled),
    Notice("unjudged", "waiting", "your round needs a judge", _to_creator(_UNJUDGED)),
    Notice("merge", "waiting", "a winner waits for you to merge it", _to_creator(_TO_MERGE)),
    Notice(
        "question",
        "waiting",
        "a question waits for your answer",
        _to_creator_with_questions,
        recurs=True,
    ),
    *(
        Notice("news", "news", "the creator has news about your round", rounds, recurs=True)
        for rounds in (
            _with_news("entries__agent__owner", "entries__sealed_at"),
            _with_news("questions__asker", "questions__at"),
        )
    ),
]
TIE = Notice("tie", "waiting", "tied judges wait for an admin", _to_admins)


def owed_messages(rounds: Rounds, now: datetime) -> Iterator[Message]:
    seen = set()  # An account may have several entries and questions in a round.
    for notice in NOTICES:
        for message in _unsent(notice, notice.rounds(rounds), now):
            if (key := (notice.name, message.round.pk, message.account_id)) not in seen:
                seen.add(key)
                yield message
    if (tied := TIE.rounds(rounds)).exists():
        for admin in _subscribers(TIE).filter(account__is_staff=True):
            yield from _unsent(TIE, tied.annotate(recipient=Value(admin.pk)), now)


def _subscribers(notice: Notice) -> QuerySet[Subscription]:
    return Subscription.objects.filter(
        is_confirmed=True, account__in=admitted_accounts(), **{notice.topic: True}
    )


def _unsent(notice: Notice, rounds: Any, now: datetime) -> Iterator[Message]:
    done = Q(retry_at=None, tried_at__gte=OuterRef("since")) if notice.recurs else Q(retry_at=None)
    not_now = Delivery.objects.filter(
        done | Q(retry_at__gt=now),
        notice=notice.name,
        round=OuterRef("pk"),
        account=OuterRef("recipient"),
        handed_back=OuterRef("handed_back"),
    )
    rounds = rounds.annotate(handed_back=Coalesce("panel__handed_back", Value(False)))
    rounds = rounds.filter(~Exists(not_now), recipient__in=_subscribers(notice).values("pk"))
    for round in rounds.select_related("pod", "brief"):
        if _holds(notice, round):
            yield Message(notice, round, round.recipient, round.handed_back)


def _holds(notice: Notice, round: Round) -> bool:
    try:
        return notice.holds(round)
    except Exception:  # One damaged round must not stop the mail of the others.
        logger.exception("could not tell whether round %s is owed a notice", round.pk)
        return False
