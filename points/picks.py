"""The creator's pick, and the site's automatic picks (rules 4.17 to 4.20 and 3.13)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from accounts.models import Account
from launchpad.errors import NotFound, Refusal
from launchpad.protocol.records import SITE
from launchpad.protocol.requests import PickForm
from launchpad.protocol.rounds import MergePreview
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import Pick, automatic_pick, check_reasons, creators_pick
from launchpad.rulebook.tally import Tally, rank, tally
from launchpad.rulebook.terms import PickRule
from launchpad.text import printable
from launchpad.times import stamp
from points.models import Settlement
from points.settlement import StoredReason, ranked_case, settle, store_reason
from rounds.locking import lock_round, require_creator, require_phase
from rounds.merge_plans import preview_merges
from rounds.merges import record_confirmation
from rounds.models import Entry, Round

AWAITING_PICK = (Phase.PICKING, Phase.RANKING_ALONE)


def store_reasons(round: Round, form: PickForm) -> dict[str, StoredReason]:
    """Store a pick's reasons, unless the pick would be refused. No lock may be held."""
    if form.order:
        _require_pick_is_open(round, timezone.now())
        _decide(round, form)
    return {agent: store_reason(agent, text) for agent, text in form.reasons.items()}


def make_pick(
    creator: Account, round: Round, form: PickForm, stored: dict[str, StoredReason] | None = None
) -> Settlement:
    """Settle the round. A caller that already holds the lock has `stored` the reasons before."""
    require_creator(creator, round.pod)
    reasons = stored or store_reasons(round, form)
    with lock_round(round) as chain:
        _require_pick_is_open(round, chain.now)
        settlement = settle(chain, round, _decide(round, form), creator.actor, reasons)
        if form.merge and round.winner:
            record_confirmation(chain, round, form.merge, creator)
        return settlement


def _require_pick_is_open(round: Round, now: datetime) -> None:
    require_phase(round, *AWAITING_PICK, to="take a pick", rule="4.17")
    if due_to_settle(now).contains(round):
        raise Refusal(
            "pick_closed",
            f"At {stamp(now)}, round {round} no longer waits for a pick.",
            remedy="It settles on the ranking as it stands.",
            rule="4.17",
        )


def preview_pick(round: Round, form: PickForm) -> Tally:
    """Return the places and points that `make_pick` would settle on, or refuse as it would."""
    require_phase(round, *AWAITING_PICK, to="take a pick", rule="4.17")
    return tally(ranked_case(round, _decide(round, form).order))


def _decide(round: Round, form: PickForm) -> Pick:
    case = ranked_case(round, None)
    named = None if form.order is None else [picked.agent for picked in form.order]
    pick = creators_pick(case, rank(case), named)
    check_reasons(pick, form.reasons, case.criteria)
    return pick


def preview_merge(creator: Account, round: Round, agent: str = "") -> MergePreview:
    """Return what merging this agent's entry would do: by default the winner's, or the first's."""
    require_creator(creator, round.pod)
    ranked = round.entries.revealed().filter(verdict__isnull=False).select_related("agent")
    if agent:
        entry = ranked.filter(agent__name=printable(agent)).first()
    else:
        entry = round.winner if round.ended_at else ranked.filter(verdict__place=1).first()
    if entry is None:
        raise NotFound(
            "nothing_to_merge",
            f"Round {round} has no {'judged entry by that agent' if agent else 'winner'} to merge.",
            remedy=f"`launchpad round {round.pod.slug} {round.number}` lists its entries.",
        )
    return preview_merges(round, [entry])[0]


def due_to_settle(now: datetime) -> QuerySet[Round]:
    has_entries = Exists(Entry.objects.filter(round=OuterRef("pk")).revealed())
    return Round.objects.filter(
        Q(phase__in=AWAITING_PICK, pick_deadline__lte=now)
        | Q(phase=Phase.PICKING, pod__pick_rule=PickRule.JUDGES)
        | Q(~has_entries, phase=Phase.REVEALED)
    )


def settle_unpicked(round: Round) -> None:
    with lock_round(round) as chain:
        if not due_to_settle(chain.now).contains(round):
            return
        pick = automatic_pick(
            ranked_case(round, None),
            PickRule(round.pod.pick_rule),
            past_deadline=chain.now >= round.deadlines.pick,
        )
        assert pick
        settle(chain, round, pick, SITE, {})
