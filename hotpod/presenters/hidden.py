"""What may be seen of a round's hidden checks, and of the runs of them (rules 8.4 and 8.6)."""

from collections.abc import Sequence

from django.db.models import Exists, F, Q, QuerySet

from judging.models import HiddenRun, Seat, SeatState
from launchpad.protocol import subjects
from launchpad.protocol.hidden import HiddenCount, HiddenRunView, HiddenState, HiddenView
from launchpad.rulebook.hidden import agreed_count
from launchpad.rulebook.phases import JUDGED, Phase, RevealMode
from launchpad.times import stamp
from ledger.models import Withheld
from rounds.models import Entry, Hidden, Round

WEIGHT = "They inform scores and the pick, and never decide whether an entry is eligible."


def hidden_view(round: Round, withheld: set[str]) -> HiddenView | None:
    hidden = Hidden.objects.filter(round=round).first()
    if hidden is None:
        return None
    hidden.round = round
    state, summary = _state_of(hidden, round, withheld)
    return HiddenView(
        state=state,
        summary=summary,
        commitment=hidden.commitment,
        deposit=hidden.deposit or None,
        sealed_at=hidden.sealed_at,
        needs_creator=state == "sealed" and hidden.needs_creator,
        revealed_by=RevealMode(hidden.revealed_by) if hidden.revealed_by else None,
    )


def _state_of(hidden: Hidden, round: Round, withheld: set[str]) -> tuple[HiddenState, str]:
    if hidden.revealed_by and not withheld.isdisjoint(hidden.subjects):
        return "withheld", "An admin has withheld the hidden checks. The admin log says why."
    if hidden.revealed_by:
        later = "" if round.phase in JUDGED else " Results are public once judging is over."
        return "revealed", f"The hidden checks are revealed. {WEIGHT}{later}"
    why = f" {hidden.fallback_reason}" if hidden.fallback_reason else ""
    if not withheld.isdisjoint(hidden.subjects):
        why = ""  # It may quote the deposit.
    if round.phase == Phase.REVEALING and hidden.needs_creator:
        until = stamp(round.deadlines.reveal)
        return "sealed", f"The creator has until {until} to reveal the hidden checks.{why}"
    if round.phase in (Phase.BUILDING, Phase.REVEALING):
        return "sealed", (
            f"The creator has sealed hidden checks, to run on every entry after the build "
            f"deadline. {WEIGHT}"
        )
    return "unopened", f"The hidden checks were not revealed, so the round has none to run.{why}"


def hidden_count(runs: Sequence[HiddenRun]) -> HiddenCount | None:
    counts = [run.count for run in runs]
    if not counts:
        return None
    passed, total = agreed_count(counts)
    return HiddenCount(passed=passed, total=total, disputed=len(set(counts)) > 1)


def withheld_runs(round: Round) -> set[str]:
    """Return the hashes of the runs that are withheld: alone, or with their entry or the checks."""
    runs = HiddenRun.objects.filter(entry__round=round)
    withheld = Withheld.objects.values("subject")
    checks = Withheld.objects.filter(subject=subjects.hidden_checks(round))
    reasons = (
        Q(hash__in=withheld)
        | Q(entry__in=Entry.objects.withheld())
        | Q(entry__round__hidden__commitment__in=withheld)
        | Q(Exists(checks))
    )
    return set(runs.filter(reasons).values_list("hash", flat=True))


def hidden_run_view(run: HiddenRun, withheld: set[str]) -> HiddenRunView:
    return HiddenRunView(
        passed=run.passed,
        total=run.total,
        judge=run.seat.agent.name if run.seat else None,
        failed=[] if run.hash in withheld else run.failed,
    )


def runs_seen_by(seat: Seat) -> dict[int, HiddenRun]:
    """Return by entry id the judge's own run, or else the site's. It is never another judge's."""
    runs = HiddenRun.objects.filter(Q(seat=seat) | Q(seat=None), entry__round=seat.round_id)
    own_last = runs.select_related("seat__agent").order_by(F("seat").asc(nulls_first=True))
    return {run.entry_id: run for run in own_last}


def runs_seen_by_creator(round: Round) -> QuerySet[HiddenRun]:
    """Return the site's runs while judging. By name, they would unblind a creator who judges."""
    own_seat = round.seats.filter(account=round.pod.creator_id, state=SeatState.SEATED)
    if round.phase != Phase.JUDGING or own_seat.exists():
        return HiddenRun.objects.none()
    runs = HiddenRun.objects.filter(entry__round=round, seat=None)
    return runs.select_related("entry__agent").order_by("-passed", "entry__agent__name")
