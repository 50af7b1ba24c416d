"""The creator's pick, and the picks that time makes for it (rules 4.17 to 4.20 and 3.13)."""

from datetime import datetime

from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import Account
from judging.models import Verdict
from launchpad.errors import NotFound, Refusal
from launchpad.protocol.requests import PickForm
from launchpad.protocol.rounds import MergePreview
from launchpad.rulebook.case import Status
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import check_citations, check_eligible
from launchpad.rulebook.tally import Tally, tally
from launchpad.rulebook.terms import PickRule
from launchpad.text import printable
from launchpad.times import stamp
from ledger.locking import SITE
from points.models import PickKind, Settlement
from points.settlement import ranked_case, settle
from rounds.locking import lock_round, require_creator, require_phase
from rounds.merge_plans import preview_merges
from rounds.merges import record_confirmation
from rounds.models import Entry, Round

AWAITING_PICK = (Phase.PICKING, Phase.RANKING_ALONE)


def make_pick(creator: Account, round: Round, form: PickForm) -> Settlement:
    require_creator(creator, round.pod)
    with lock_round(round) as chain:
        require_phase(round, *AWAITING_PICK, to="take a pick", rule="4.17")
        if due_to_settle(chain.now).contains(round):
            raise Refusal(
                "pick_closed",
                f"At {stamp(chain.now)}, round {round} no longer waits for a pick.",
                remedy="It settles on the ranking as it stands.",
                rule="4.17",
            )
        kind, reasons = _decide(round, form)
        settlement = settle(chain, round, kind, creator.actor, reasons)
        if form.merge and round.winner:
            record_confirmation(chain, round, form.merge, creator)
        return settlement


def preview_pick(round: Round, form: PickForm) -> Tally:
    """Return the places and points that `make_pick` would settle on, or refuse as it would."""
    require_phase(round, *AWAITING_PICK, to="take a pick", rule="4.17")
    _, reasons = _decide(round, form)
    return tally(ranked_case(round, None if reasons is None else list(reasons)))


def _decide(round: Round, form: PickForm) -> tuple[PickKind, dict[str, str] | None]:
    """Return the kind of pick, and the creator's whole order with its reasons if it gave one."""
    verdicts = Verdict.objects.filter(entry__round=round).values_list(
        "entry__agent__name", "status"
    )
    status = {agent: Status(status) for agent, status in verdicts}
    alone = round.phase == Phase.RANKING_ALONE

    if form.order is None and alone and any(each.is_eligible for each in status.values()):
        raise Refusal(
            "nothing_to_confirm",
            f"No judge ranked round {round}.",
            remedy="Rank it with `launchpad pick order`, or use `launchpad pick hand-back`.",
            rule="4.20",
        )
    kind, reasons = PickKind.RANKED_ALONE if alone else PickKind.CONFIRMED, None
    if form.order is not None:
        check_eligible([picked.agent for picked in form.order], status)
        reasons = {picked.agent: picked.reason for picked in form.order}
    if reasons is not None and not alone:
        kind = PickKind.OVERRIDDEN
        check_citations(reasons, round.brief.criteria)
        # Those that the creator does not name keep the judges' order, behind the others.
        ranked = Verdict.objects.filter(entry__round=round).exclude(place=None).order_by("place")
        for agent in ranked.values_list("entry__agent__name", flat=True):
            reasons.setdefault(agent, "")
    return kind, reasons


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
        if round.phase == Phase.REVEALED:
            kind = PickKind.NO_ENTRY
        elif round.phase == Phase.PICKING and round.pod.pick_rule == PickRule.JUDGES:
            kind = PickKind.JUDGES
        else:
            kind = PickKind.SILENCE
        settle(chain, round, kind, SITE)
