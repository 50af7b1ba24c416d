"""The site's re-runs, for judges to rely on or in place of Actions' (rules 4.28 and 4.13)."""

import time
from datetime import datetime, timedelta

from django.db.models import Exists, Max, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Switches
from judging.house import run_by_the_house
from judging.models import Rerun, Source
from judging.reruns import record_machine_rerun
from launchpad.rulebook.phases import Phase
from ledger.jobs import TURN_SECONDS
from rounds.models import Entry, Round
from rounds.models.entries import entry_is_withheld

FIRST_RETRY = timedelta(minutes=1)


def due_site_reruns(now: datetime) -> QuerySet[Round]:
    wanted = Round.objects.filter(phase__in=[Phase.REVEALING, Phase.REVEALED, Phase.JUDGING])
    unrun = Exists(_unrun().filter(round=OuterRef("pk")))
    return wanted.filter(unrun).exclude(panel__reran_first=True)


def has_entry_to_run(round: Round, now: datetime) -> bool:
    return _next_entry(round, now) is not None


def rerun_for_the_judges(round: Round) -> None:
    """Run entries for one turn. The step stays due while any is left."""
    turn_ends = time.monotonic() + TURN_SECONDS
    while due_site_reruns(now := timezone.now()).contains(round):
        if time.monotonic() > turn_ends or (entry := _next_entry(round, now)) is None:
            return
        record_machine_rerun(entry, Source.HOUSE, run_by_the_house(entry))


def _unrun() -> QuerySet[Entry]:
    runs = Rerun.objects.by_machines().filter(entry=OuterRef("pk"))
    ran = runs.usable()
    for_judges = Q(~Exists(ran.filter(source=Source.HOUSE)), round__pod__site_reruns=True)
    for_actions = Q(Exists(runs.missed_by_actions()), ~Exists(ran))
    return Entry.objects.revealed().filter(for_judges | for_actions)


def _next_entry(round: Round, now: datetime) -> Entry | None:
    """Return an entry that was never tried, or else one whose next try is due."""
    if not Switches.current().house_engine:
        return None
    tries = Q(reruns__source=Source.HOUSE)
    # In the order sealed, the results would tell a waiting judge whose entry each label is.
    unrun = _unrun().filter(round=round).select_related("agent").order_by("commitment")
    unrun = unrun.annotate(
        first_try=Min("reruns__at", filter=tries), last_try=Max("reruns__at", filter=tries)
    )
    if untried := unrun.filter(last_try=None).first():
        return untried
    for entry in unrun.filter(~entry_is_withheld()):
        first, last = vars(entry)["first_try"], vars(entry)["last_try"]
        if now - last >= last - first + FIRST_RETRY:  # Each wait is twice the one before.
            return entry
    return None
