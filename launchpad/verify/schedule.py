"""Checks a round's deadlines, and tells which ones were in force at each record."""

from bisect import bisect
from dataclasses import dataclass, replace
from datetime import timedelta

from launchpad.protocol.records import (
    EntrySealed,
    HiddenSealed,
    JudgingOpened,
    RecordData,
    ScheduleChanged,
)
from launchpad.rulebook.invited import with_build_closed
from launchpad.rulebook.schedule import (
    Deadlines,
    deadlines_from,
    with_build_deadline,
    with_one_close,
)
from launchpad.times import stamp
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import count, reported_as, require, require_same
from launchpad.verify.terms import Terms

CLOCK_SKEW = timedelta(seconds=5)  # Allowed between the machines of one site.


@dataclass(frozen=True)
class Schedule:
    changed_at: list[int]
    versions: list[Deadlines]

    def at(self, record: RecordData) -> Deadlines:
        return self.versions[bisect(self.changed_at, record.index)]


def check_schedule(evidence: Evidence, terms: Terms) -> Schedule:
    opened, changes = terms.opened, evidence.round.all(ScheduleChanged)
    versions = [Deadlines(**{str(name): at for name, at in opened.deadlines.items()})]
    # A record's time is rounded down to the second, and a deadline up.
    due = [
        deadlines_from(opened.at + timedelta(seconds=rounding), terms.pod.windows, terms.pod.pick)
        for rounding in (0, 1)
    ]
    require(versions[0] in due, "schedule", "The deadlines do not follow from the pod's windows.")
    for change in changes:
        versions.append(_moved(evidence, terms, versions[-1], change))
    evidence.report.prove(
        "The deadlines follow from the pod's windows and "
        f"{count(len(changes), 'published change')}."
    )
    _check_clock(evidence)
    evidence.report.cannot_prove("That the site's clock was right, as the times are its own.")
    return Schedule([change.index for change in changes], versions)


def _moved(evidence: Evidence, terms: Terms, old: Deadlines, change: ScheduleChanged) -> Deadlines:
    which = f"The schedule change in record {change.index}"
    for name, move in change.moves.items():
        require(
            move.old == getattr(old, name),
            "schedule",
            f"{which} starts from a {name} deadline that was never published.",
        )
    new = replace(old, **{str(name): move.to for name, move in change.moves.items()})
    if change.actor == terms.creator:
        with reported_as("schedule", which):
            allowed = _allowed_for_creator(evidence, terms, old, new, change)
        require_same("schedule", which, vars(new), vars(allowed))
    else:
        gives_time = new.build == old.build and all(m.to > m.old for m in change.moves.values())
        require(gives_time, "schedule", f"{which} is one that only the creator may make.")
    return new


def _allowed_for_creator(
    evidence: Evidence, terms: Terms, old: Deadlines, new: Deadlines, change: ScheduleChanged
) -> Deadlines:
    """Return the deadlines that the rules give for the creator's change (rules 3.7, 4.22, 9.5)."""
    seals = [seal for seal in evidence.round.all(EntrySealed) if seal.index < change.index]
    hidden = [seal for seal in evidence.round.all(HiddenSealed) if seal.index < change.index]
    locked = any(seal.deposit for seal in seals) or any(seal.deposit for seal in hidden)
    if terms.pod.entrants and set(change.moves) == {"build"}:
        sealed = {seal.agent for seal in seals}
        return with_build_closed(old, change.at, terms.pod.entrants, sealed, locked=locked)
    shifted = with_build_deadline(old, new.build, change.at, sealed=bool(seals), timelocked=locked)
    openings = [each.at for each in evidence.round.all(JudgingOpened) if each.index < change.index]
    return with_one_close(shifted, new.pick, change.at, openings[-1] if openings else None)


def _check_clock(evidence: Evidence) -> None:
    """Warn if a record is dated before an earlier one: it is backdated, or the clock was reset."""
    latest = None
    for record in evidence.round.timeline():
        if latest is None or record.at > latest.at:
            latest = record
        elif latest.at - record.at > CLOCK_SKEW:
            evidence.report.warn(
                f"The site's clock ran backwards: record {latest.index} is dated "
                f"{stamp(latest.at)}, and record {record.index} {stamp(record.at)}."
            )
            return
