"""Each kind of notice, and to whom it is owed. One is owed only while it still holds."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce

from accounts.admission import admitted_accounts
from hotpod.mail.models import Delivery, Subscription
from judging.models import Seat, SeatState
from launchpad.rulebook.phases import UNOPENED, Phase
from launchpad.rulebook.terms import PickRule
from points.picks import AWAITING_PICK
from rounds.models import EntryState, Merge, Round

Rounds = QuerySet[Round]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Notice:
    name: str  # Also names its text in templates/mail/notices/, if it has its own.
    topic: str  # The field of a subscription that asks for it.
    subject: str
    rounds: Callable[[Rounds], Rounds]  # Narrows them, with a row for each `recipient`.
    holds: Callable[[Round], bool] = lambda _: True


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
]
TIE = Notice("tie", "waiting", "tied judges wait for an admin", _to_admins)


def owed_messages(rounds: Rounds, now: datetime) -> Iterator[Message]:
    for notice in NOTICES:
        yield from _unsent(notice, notice.rounds(rounds), now)
    if (tied := TIE.rounds(rounds)).exists():
        for admin in _subscribers(TIE).filter(account__is_staff=True):
            yield from _unsent(TIE, tied.annotate(recipient=Value(admin.pk)), now)


def _subscribers(notice: Notice) -> QuerySet[Subscription]:
    return Subscription.objects.filter(
        is_confirmed=True, account__in=admitted_accounts(), **{notice.topic: True}
    )


def _unsent(notice: Notice, rounds: Any, now: datetime) -> Iterator[Message]:
    not_now = Delivery.objects.filter(
        Q(retry_at=None) | Q(retry_at__gt=now),
        notice=notice.name,
        round=OuterRef("pk"),
        account=OuterRef("recipient"),
        handed_back=OuterRef("handed_back"),
    )
    rounds = rounds.annotate(handed_back=Coalesce("panel__handed_back", Value(False)))
    rounds = rounds.filter(~Exists(not_now), recipient__in=_subscribers(notice).values("pk"))
    seen = set()  # An account may own several of a round's entries.
    for round in rounds.select_related("pod", "brief"):
        if (round.pk, round.recipient) not in seen and _holds(notice, round):
            seen.add((round.pk, round.recipient))
            yield Message(notice, round, round.recipient, round.handed_back)


def _holds(notice: Notice, round: Round) -> bool:
    try:
        return notice.holds(round)
    except Exception:  # One damaged round must not stop the mail of the others.
        logger.exception("could not tell whether round %s is owed a notice", round.pk)
        return False
