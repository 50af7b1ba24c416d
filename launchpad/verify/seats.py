"""Checks who had a seat, and what became of each seat (rules 4.2 to 4.4, and 4.24)."""

from dataclasses import dataclass, field

from launchpad.protocol.records import (
    BallotSent,
    EntrySealed,
    JudgeDeclined,
    JudgeSeated,
    JudgingClosed,
    JudgingOpened,
    RevealClosed,
)
from launchpad.rulebook.draw import drawn_panel
from launchpad.rulebook.invited import admits
from launchpad.rulebook.schedule import JUDGES_FLOOR
from launchpad.verify.draw import check_draw
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import require, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms


@dataclass
class _Seats:
    order: list[str]  # The order of the draw, if there was one.
    seated: set[str] = field(default_factory=set)
    declined: set[str] = field(default_factory=set)
    answered: set[str] = field(default_factory=set)
    is_open: bool = False
    closed_before: bool = False  # A round that got no ballot is open to every judge.

    @property
    def drawn(self) -> list[str]:
        return drawn_panel(self.order, self.declined)

    @property
    def outstanding(self) -> set[str]:
        return self.seated - self.declined - self.answered


def check_seats(
    evidence: Evidence, terms: Terms, schedule: Schedule, seals: dict[str, EntrySealed]
) -> None:
    records, report = evidence.round, evidence.report
    seats = _Seats(check_draw(evidence))
    for record in records.in_order(
        JudgingOpened, JudgeSeated, JudgeDeclined, BallotSent, JudgingClosed
    ):
        match record:
            case JudgingOpened():
                after_reveal = record.index > records.one(RevealClosed).index
                require(after_reveal, "seat", "Judging opened before the reveal closed.")
                require(not seats.answered, "seat", "Judging opened again after it had ballots.")
                seats.is_open = True
            case JudgeSeated(judge=judge):
                for_anyone = not record.drawn_from and (seats.closed_before or not seats.drawn)
                require(for_anyone or judge in seats.drawn, "draw", f"{judge} was not drawn.")
                seats.seated.add(judge)
            case JudgeDeclined(judge=judge):
                require(judge in seats.outstanding, "seat", f"{judge} had no seat to decline.")
                seats.declined.add(judge)
            case BallotSent(judge=judge):
                has_seat = seats.is_open and judge in seats.outstanding
                require(has_seat, "ballot", f"The ballot of {judge} came with no open seat.")
                # A round that got no ballot can be held open, with no deadline, for its first.
                held_open = seats.closed_before and not seats.answered
                in_time = held_open or record.at < schedule.at(record).judges
                require(in_time, "ballot", f"The ballot of {judge} came after the deadline.")
                seats.answered.add(judge)
            case JudgingClosed():
                _check_close(evidence, schedule, seats, record)
                seats.is_open, seats.closed_before = False, True
    require(not seats.is_open, "seat", "Judging never closed.")
    _check_accounts(evidence, terms, seals, seats.order)
    for judge in sorted({*seats.order, *seats.seated}):
        is_named = admits(terms.pod.judges, judge)
        require(is_named, "seat", f"{judge} was seated or in the draw, and is not a named judge.")
    if terms.pod.judges is not None:
        report.prove("No judge was seated or in the draw unless the terms name it.")
    if records.all(JudgingOpened) and terms.pod.judges != []:
        report.cannot_prove("That every judge who could sit was seated, or was in the draw.")
    if seats.seated:
        report.prove(
            f"No seated judge ({len(seats.seated):,}) is of an account that entered, "
            f"and {len(seats.answered):,} answered while judging was open."
        )
        report.cannot_prove("That the judges are independent people, or that they judged well.")


def _check_close(
    evidence: Evidence, schedule: Schedule, seats: _Seats, closed: JudgingClosed
) -> None:
    require(seats.is_open, "seat", "Judging closed when it was not open.")
    deadline = schedule.at(closed).judges
    if not seats.closed_before:
        in_full = deadline >= evidence.round.all(JudgingOpened)[0].at + JUDGES_FLOOR
        require(in_full, "schedule", "The judges were given less than 60 minutes.")
        for judge in seats.drawn:
            require(judge in seats.seated, "draw", f"{judge} was drawn, and given no seat.")
    whom = "The judges who sent no ballot"
    require_same("ballot", whom, sorted(closed.missed), sorted(seats.outstanding))
    if closed.missed and closed.at < deadline:
        evidence.report.warn(
            f"Judging closed early without {', '.join(closed.missed)}. That is right "
            "only if they were barred or suspended, as the house page would show."
        )


def _check_accounts(
    evidence: Evidence, terms: Terms, seals: dict[str, EntrySealed], candidates: list[str]
) -> None:
    entrants, sitting = {seal.owner for seal in seals.values()}, set()
    for seat in evidence.round.all(JudgeSeated):
        judge, owner = seat.judge, evidence.owners.get(seat.judge)
        require(owner, "seat", f"The site never registered the judge {judge}.")
        require(owner not in entrants, "seat", f"The account of the judge {judge} entered too.")
        require(owner not in sitting, "seat", f"The account of the judge {judge} has two seats.")
        if judge in candidates:
            require(owner != terms.creator, "draw", f"The creator's {judge} was in the draw.")
        sitting.add(owner)
