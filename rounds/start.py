"""Opening a round (rules 2.5 and 2.6)."""

from collections.abc import Iterable
from datetime import datetime

from django.conf import settings
from django.db.models import F, QuerySet, Value

from launchpad.protocol.records import RoundOpened
from launchpad.rulebook import readiness
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.schedule import deadlines_from
from launchpad.rulebook.terms import PickRule
from rounds.locking import lock_round
from rounds.models import Merge, Round
from rounds.syncing import sync
from rounds.terms import freeze_terms


def last_settled_before(round: Round) -> Round | None:
    return Round.objects.before(round).filter(phase=Phase.SETTLED).last()


def waits_for(round: Round, now: datetime) -> list[str]:
    """Return what a briefed round waits for before it can open."""
    return readiness.waits_for(readiness_of(round), now)


def readiness_of(round: Round) -> readiness.Readiness:
    pod, previous = round.pod, last_settled_before(round)
    unfinished = Round.objects.before(round).unfinished().last()
    unmerged = previous and previous.merge in (Merge.PENDING, Merge.NEEDS_CREATOR)
    assert round.brief.published_at
    return readiness.Readiness(
        brief_window_ends=round.brief.published_at + pod.brief_window,
        pod_opens_at=pod.opens_at,
        unfinished_round=unfinished.number if unfinished else None,
        winner_unmerged_since=previous.ended_at if previous and unmerged else None,
        has_checks=round.has_checks,
        check_problems=round.check_problems if round.tried_commit == pod.head else None,
    )


def points_left_by(ended: Iterable[Round]) -> int:
    """Return what the last settled round left, plus later cancelled prizes (rule 5.2)."""
    left = 0
    for round in ended:
        left = round.rolls_over + (left if round.phase == Phase.CANCELLED else 0)
    return left


def due_to_open(now: datetime) -> QuerySet[Round]:
    tried = Round.objects.filter(phase=Phase.BRIEFED, tried_commit=F("pod__head"))
    brief_window_over = tried.filter(brief__published_at__lte=Value(now) - F("pod__brief_window"))
    return brief_window_over.select_related("pod", "brief")


def open_round(round: Round) -> None:
    sync(round.pod)  # The base is the default branch at this moment.
    with lock_round(round) as chain:
        if round.phase != Phase.BRIEFED or waits_for(round, chain.now):
            return
        pod = round.pod
        freeze_terms(chain, pod)
        round.phase, round.opened_at = Phase.BUILDING, chain.now
        round.base, round.base_bundle = pod.head, pod.bundle
        round.rolled_in = points_left_by(Round.objects.before(round)) + pod.returned_points
        pod.returned_points = 0
        pod.save()
        round.drand_chain = settings.DRAND_CHAIN.as_json()
        round.deadlines = deadlines_from(chain.now, pod.windows, PickRule(pod.pick_rule))
        round.save()
        chain.record(
            RoundOpened(
                round=round.number,
                base=round.base,
                base_bundle=round.base_bundle,
                harness_digest=round.harness_digest,
                rolled_in=round.rolled_in,
                drand_chain=round.drand.hash,
                deadlines=vars(round.deadlines),
            )
        )
