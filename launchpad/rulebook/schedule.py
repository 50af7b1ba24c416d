"""A round's deadlines, and every way that they move."""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta

from launchpad import limits
from launchpad.errors import Refusal
from launchpad.rulebook.terms import PickRule, Windows
from launchpad.times import stamp

JUDGES_FLOOR = timedelta(minutes=60)
CREATOR_FLOOR = timedelta(hours=1)
ACTIONS_WAIT = timedelta(minutes=30)

SHORTENING_WARNING = (
    "This close can still move. A late ranking, or none at all, gives you a full hour to pick, "
    "and everyone sees the later time among the round's schedule changes."
)


@dataclass(frozen=True)
class Deadlines:
    build: datetime
    reveal: datetime
    judges: datetime
    rank: datetime
    pick: datetime


def deadlines_from(opened: datetime, windows: Windows, pick_rule: PickRule) -> Deadlines:
    """Return the deadlines of a round that opens at this time (rules 2.6, 2.7 and 4.3)."""
    build = _whole_second(opened) + windows.build
    reveal = build + windows.reveal
    rank = reveal + windows.rank
    if pick_rule == PickRule.CREATOR_IN_JUDGING:
        judges = max(reveal, _whole_second(rank - max(windows.rank / 4, CREATOR_FLOOR)))
        return Deadlines(build, reveal, judges, rank, pick=rank)
    pick = rank + windows.pick if pick_rule == PickRule.CREATOR_WINDOW else rank
    return Deadlines(build, reveal, rank, rank, pick)


def with_judges_floor(deadlines: Deadlines, now: datetime) -> Deadlines:
    """Return deadlines that give the judges at least 60 minutes (rules 4.3 and 4.21)."""
    judges = max(deadlines.judges, _whole_second(now + JUDGES_FLOOR))
    return replace(
        deadlines, judges=judges, rank=max(deadlines.rank, judges), pick=max(deadlines.pick, judges)
    )


def with_creator_floor(deadlines: Deadlines, now: datetime) -> Deadlines:
    """Return deadlines that give the creator at least an hour to pick (rules 4.17 and 4.20)."""
    return replace(deadlines, pick=max(deadlines.pick, _whole_second(now + CREATOR_FLOOR)))


def with_time_given_back(deadlines: Deadlines, start: datetime, end: datetime) -> Deadlines:
    """Return the deadlines extended for an outage from `start` to `end` (rule 2.10)."""
    start = max(start, deadlines.build)
    if end <= start:
        return deadlines
    ahead = {name: at for name, at in asdict(deadlines).items() if name != "build" and at > start}
    return replace(
        deadlines, **{name: _whole_second(at + (end - start)) for name, at in ahead.items()}
    )


def with_build_deadline(
    deadlines: Deadlines, build: datetime, now: datetime, *, sealed: bool, timelocked: bool
) -> Deadlines:
    """Return the deadlines shifted to a new build deadline, or refuse the move (rule 3.7)."""
    if build == deadlines.build:
        return deadlines
    build = _in_the_future(build, now)
    if now >= deadlines.build:
        fault, remedy = "has passed", "Judging and the pick can still be shortened."
    elif timelocked:
        fault, remedy = "has deposits locked to it", "Judging and the pick can still be shortened."
    elif sealed and build > deadlines.build:
        fault, remedy = "cannot move later, as an entry is sealed", "It can still move earlier."
    else:
        shift = build - deadlines.build
        return Deadlines(**{name: at + shift for name, at in asdict(deadlines).items()})
    message = f"The build deadline, {stamp(deadlines.build)}, {fault}."
    raise Refusal("build_deadline_fixed", message, remedy=remedy, rule="3.7")


def with_one_close(
    deadlines: Deadlines, close: datetime, now: datetime, judging_opened: datetime | None
) -> Deadlines:
    """Return the deadlines with one earlier close for judging and the pick (rule 4.22)."""
    if close == deadlines.pick:
        return deadlines
    close = _in_the_future(close, now)
    earliest = _whole_second(judging_opened + JUDGES_FLOOR) if judging_opened else deadlines.reveal
    if not earliest <= close < deadlines.pick:
        raise Refusal(
            "close_out_of_range",
            "The close can only move earlier, and leaves the reveal its window and the judges "
            "their 60 minutes.",
            remedy=f"Choose a time from {stamp(earliest)} to {stamp(deadlines.pick)}.",
            rule="4.22",
        )
    return replace(
        deadlines, judges=min(deadlines.judges, close), rank=min(deadlines.rank, close), pick=close
    )


def _in_the_future(deadline: datetime, now: datetime) -> datetime:
    latest = now + timedelta(hours=limits.WINDOW_HOURS)
    if not now < deadline <= latest:
        raise Refusal(
            "deadline_in_the_past" if deadline <= now else "deadline_too_far",
            "That time has passed." if deadline <= now else "That time is too far ahead.",
            remedy=f"Choose a time after {stamp(now)}, and no later than {stamp(latest)}.",
            rule="2.9",
        )
    return _whole_second(deadline.astimezone(UTC))


def _whole_second(time: datetime) -> datetime:
    """Round a time up to a whole second, so that the time shown is the time enforced."""
    return time + timedelta(microseconds=-time.microsecond % 1_000_000)
