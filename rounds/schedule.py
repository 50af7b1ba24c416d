"""Moving a round's deadlines. Every move goes through `move_deadlines` (rule 2.9)."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from accounts.administration import admin_action
from accounts.models import Account
from launchpad.errors import Refusal
from launchpad.protocol.admin_records import AdminListOnTaskmarket
from launchpad.protocol.records import SITE, Move, RoundListed, ScheduleChanged
from launchpad.protocol.requests import ScheduleForm
from launchpad.rulebook import schedule
from launchpad.rulebook.invited import with_build_closed
from launchpad.rulebook.phases import ENDED, UNOPENED, Phase
from launchpad.times import stamp
from ledger.locking import LockedChain
from rounds.locking import lock_round, require_creator, require_phase
from rounds.models import GitHubRepository, Round, ScheduleChange

OUTAGE = timedelta(seconds=15)  # A shorter gap cannot be told from a busy moment.
CREATOR_MAY_MOVE = (Phase.BUILDING, Phase.REVEALING, Phase.REVEALED, Phase.JUDGING)


def move_deadlines(
    chain: LockedChain,
    round: Round,
    deadlines: schedule.Deadlines,
    reason: str,
    actor: str = SITE,
    **outage: datetime,
) -> None:
    """Save `round` with these deadlines, and publish those that moved."""
    old = vars(round.deadlines)
    moves = {
        name: Move(old=old[name], to=new)
        for name, new in vars(deadlines).items()
        if new != old[name]
    }
    round.deadlines = deadlines
    round.save()
    if moves:
        change = ScheduleChanged(round=round.number, reason=reason, moves=moves)
        ScheduleChange.objects.create(
            round=round, at=chain.now, reason=reason, moves=change.as_json()["moves"], **outage
        )
        chain.record(change, actor)


def reschedule(creator: Account, round: Round, form: ScheduleForm) -> None:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, *CREATOR_MAY_MOVE, to="have its deadlines moved", rule="2.9")
        deadlines = round.deadlines
        if form.build_deadline:
            deadlines = schedule.with_build_deadline(
                deadlines,
                form.build_deadline,
                chain.now,
                sealed=round.entries.exists(),
                timelocked=round.timelocked,
            )
        if form.close:
            opened = round.judging_opened_at if round.phase == Phase.JUDGING else None
            shortened = schedule.with_one_close(deadlines, form.close, chain.now, opened)
            if shortened != deadlines and not form.accept_warning:
                raise Refusal(
                    "warning_not_accepted",
                    schedule.SHORTENING_WARNING,
                    remedy="To go ahead, send it again with the warning accepted (--yes).",
                    rule="4.22",
                )
            deadlines = shortened
        move_deadlines(chain, round, deadlines, form.reason, creator.actor)


def end_build_now(creator: Account, round: Round, reason: str) -> None:
    """Move the build deadline to the next second, whoever has sealed (rule 3.7)."""
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, Phase.BUILDING, to="have its deadlines moved", rule="2.9")
        soon = chain.now + timedelta(microseconds=1)
        deadlines = schedule.with_build_deadline(
            round.deadlines, soon, chain.now, sealed=True, timelocked=round.timelocked
        )
        move_deadlines(chain, round, deadlines, reason, creator.actor)


def close_build_early(creator: Account, round: Round) -> None:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, Phase.BUILDING, to="have its build closed", rule="9.5")
        sealed = set(round.entries.values_list("agent__name", flat=True))
        deadlines = with_build_closed(
            round.deadlines, chain.now, round.pod.entrants, sealed, locked=round.timelocked
        )
        reason = "Every named entrant has sealed (rule 9.5)."
        move_deadlines(chain, round, deadlines, reason, creator.actor)


def all_entrants_have_sealed(round: Round) -> bool:
    return round.pod.entrants is not None and round.entries.count() == len(round.pod.entrants)


def give_time_back(start: datetime, end: datetime, rounds: QuerySet[Round], what: str) -> None:
    """Extend deadlines by the length of an outage (rule 2.10). This is safe to repeat."""
    for round in rounds.exclude(phase__in=[*UNOPENED, *ENDED]).select_related("pod"):
        with lock_round(round) as chain:
            if round.phase in ENDED:
                continue
            since, who = start, what
            # An outage of GitHub's that began earlier would otherwise count as given back.
            if earlier := GitHubRepository.objects.filter(
                pod=round.pod_id, down_since__lt=start
            ).first():
                since, who = earlier.down_since or start, f"GitHub or {what.lower()}"
            give_span_back(chain, round, max(since, round.given_back_until or since), end, who)


def give_span_back(
    chain: LockedChain, round: Round, start: datetime, end: datetime, what: str
) -> None:
    """Give one round the time of an outage back. The caller holds the round's lock."""
    deadlines = schedule.with_time_given_back(round.deadlines, start, end)
    round.given_back_until = max(start, end)
    reason = f"{what} was down from {stamp(start)} to {stamp(end)} (rule 2.10)."
    move_deadlines(chain, round, deadlines, reason, down_from=start, down_until=end)


def list_on_taskmarket(admin: Account, reason: str, round: Round) -> None:
    with (
        lock_round(round) as chain,
        admin_action(admin, AdminListOnTaskmarket(reason=reason, round=str(round))),
    ):
        require_phase(round, *UNOPENED, Phase.BUILDING, to="be listed", rule="3.12")
        round.on_taskmarket = True
        round.save()
        chain.record(RoundListed(round=round.number, market="taskmarket"), admin.actor)
