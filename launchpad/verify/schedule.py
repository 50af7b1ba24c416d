"""The deadlines, as they stood at each record."""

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

CLOCK_SKEW = timedelta(seconds=5)  # Between the machines of one site.


@dataclass(frozen=True)
class Schedule:
    changed_at: list[int]
    versions: list[Deadlines]

    def at(self, fact: RecordData) -> Deadlines:
        return self.versions[bisect(self.changed_at, fact.index)]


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
            allowed = _as_a_creator_may(evidence, old, new, change)
        require_same("schedule", which, vars(new), vars(allowed))
    else:
        gives_time = new.build == old.build and all(m.to > m.old for m in change.moves.values())
        require(gives_time, "schedule", f"{which} is one that only the creator may make.")
    return new


def _as_a_creator_may(
    evidence: Evidence, old: Deadlines, new: Deadlines, change: ScheduleChanged
) -> Deadlines:
    """What the rulebook makes of this build deadline and this close (rules 3.7 and 4.22)."""
    seals = [seal for seal in evidence.round.all(EntrySealed) if seal.index < change.index]
    hidden = [seal for seal in evidence.round.all(HiddenSealed) if seal.index < change.index]
    locked = any(seal.deposit for seal in seals) or any(seal.deposit for seal in hidden)
    shifted = with_build_deadline(old, new.build, change.at, sealed=bool(seals), timelocked=locked)
    openings = [each.at for each in evidence.round.all(JudgingOpened) if each.index < change.index]
    return with_one_close(shifted, new.pick, change.at, openings[-1] if openings else None)


def _check_clock(evidence: Evidence) -> None:
    """A backdated record looks like this. So does an honest clock that was set back."""
    latest = None
    for fact in evidence.round.timeline():
        if latest is None or fact.at > latest.at:
            latest = fact
        elif latest.at - fact.at > CLOCK_SKEW:
            evidence.report.warn(
                f"The site's clock ran backwards: record {latest.index} is dated "
                f"{stamp(latest.at)}, and record {fact.index} {stamp(fact.at)}."
            )
            return
