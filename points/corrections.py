"""Correcting a settled round's awards, on the evidence of a house re-run (rule 6.2)."""

from django.db.models import Sum

from accounts.administration import admin_action
from accounts.models import Account
from judging.models import Source
from launchpad.errors import Refusal
from launchpad.protocol.admin_records import AdminCorrectAwards
from launchpad.protocol.records import AwardsCorrected
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.payout import corrections, may_strike, pay_entries
from launchpad.rulebook.phases import Phase
from points.models import Role, Strike
from points.places import standing_placings
from points.settlement import pay, ranked_case
from rounds.locking import lock_round, require_phase
from rounds.models import Entry, Round


def changes_by_striking(entry: Entry) -> dict[str, int]:
    """Return the points that each agent would gain or lose, or refuse the correction."""
    round = entry.round
    require_phase(round, Phase.SETTLED, to="be corrected", rule="6.2")
    paid = _paid_to_entries(round)
    reruns = entry.reruns.filter(source=Source.HOUSE, after_ranking=True)
    if not may_strike(paid.get(entry.agent.name, 0), (Outcome(run.outcome) for run in reruns)):
        raise Refusal(
            "no_evidence",
            f"{entry} is not a paid entry that the latest house re-run failed.",
            remedy="Ask for a house re-run. Without that evidence, the round is final.",
            rule="6.2",
        )
    standing = standing_placings().filter(entry__round=round).exclude(entry=entry)
    order = list(standing.values_list("entry__agent__name", flat=True))
    return corrections(paid, pay_entries(ranked_case(round, None), order))


def strike_entry(admin: Account, reason: str, entry: Entry) -> None:
    round = entry.round
    with (
        lock_round(round) as chain,
        admin_action(admin, AdminCorrectAwards(reason=reason, entry=str(entry))),
    ):
        changes = changes_by_striking(entry)
        Strike.objects.create(entry=entry, reason=reason)
        record = chain.record(
            AwardsCorrected(
                round=round.number,
                struck=entry.agent.name,
                reason=reason,
                changes=changes,
                returned=-sum(changes.values()),
            ),
            admin.actor,
        )
        round.pod.returned_points -= sum(changes.values())
        round.pod.save()
        pay(round, Role.ENTRY, changes, record, reason)


def _paid_to_entries(round: Round) -> dict[str, int]:
    awards = round.awards.filter(role=Role.ENTRY).order_by()
    return dict(awards.values_list("agent__name").annotate(Sum("points")))
