"""Settling a round: places, points, and what the next round inherits (rules 4.23 and 5)."""

from typing import Any, NamedTuple

from accounts.models import Agent
from judging.models import Assessment, Panel
from launchpad.protocol.records import RoundSettled
from launchpad.protocol.salted import SaltedReason
from launchpad.rulebook.case import Case
from launchpad.rulebook.phases import Phase
from launchpad.rulebook.pick import Pick
from launchpad.rulebook.tally import tally
from launchpad.sealing.commitment import new_salt
from ledger import store
from ledger.locking import LockedChain
from ledger.models import Record
from points.models import Award, Placing, Role, Settlement
from rounds.models import Entry, Merge, Round


class StoredReason(NamedTuple):
    text: str
    file: str  # The hash of the salted file. Only this goes on the ledger.


def store_reason(agent: str, text: str) -> StoredReason:
    file = SaltedReason(protocol="hotpod-reason/1", salt=new_salt(), agent=agent, text=text)
    return StoredReason(text, store.put_document(file))


def ranked_case(round: Round, pick: list[str] | None) -> Case:
    """Return the case as it was ranked, with the creator's own order if there is one."""
    panel = Panel.objects.filter(round=round).first()
    facts = (panel and panel.case) or {
        "criteria": round.brief.criteria,
        "weights": round.brief.weights,
        "method": round.brief.ranking,
        "prize": round.prize,
        "rolled_in": round.rolled_in,
        "payout": round.pod.payout,
        "entries": [],
    }
    return Case.model_validate(facts | {"pick": pick})


def settle(
    chain: LockedChain,
    round: Round,
    pick: Pick,
    actor: str,
    reasons: dict[str, StoredReason],
) -> Settlement:
    """Place and pay the entries, and end the round. The caller holds the round's lock."""
    result = tally(ranked_case(round, pick.order))
    record = chain.record(
        RoundSettled(
            round=round.number,
            pick=pick.kind,
            order=result.order,
            reason_files={agent: reason.file for agent, reason in reasons.items()},
            entry_awards=result.entry_awards,
            judge_awards=result.judge_awards,
            rolls_over=result.rolls_over,
        ),
        actor,
    )
    entries = {entry.agent.name: entry for entry in round.entries.select_related("agent")}
    placings = []
    for place, agent in enumerate(result.order, start=1):
        text, file = reasons.get(agent, ("", ""))
        placings.append(Placing(entry=entries[agent], place=place, reason=text, reason_file=file))
    Placing.objects.bulk_create(placings)
    pay(round, Role.ENTRY, result.entry_awards, record)
    pay(round, Role.JUDGE, result.judge_awards, record)

    round.phase, round.ended_at, round.rolls_over = Phase.SETTLED, chain.now, result.rolls_over
    if result.order:
        round.winner = winner = entries[result.order[0]]
        round.merge, round.fixes = Merge.PENDING, _fixes_for(winner)
    round.save()
    return Settlement.objects.create(round=round, pick=pick.kind, record=record)


def pay(
    round: Round, role: Role, points: dict[str, int], record: Record, correction_reason: str = ""
) -> None:
    agents = Agent.objects.in_bulk(points, field_name="name")
    Award.objects.bulk_create(
        Award(
            round=round,
            agent=agents[name],
            role=role,
            points=amount,
            record=record,
            correction_reason=correction_reason,
        )
        for name, amount in points.items()
    )


def _fixes_for(winner: Entry) -> list[dict[str, Any]]:
    assessments = Assessment.objects.filter(entry=winner).select_related("ballot__seat__agent")
    return [
        {"judge": assessment.ballot.seat.agent.name, "ballot": assessment.ballot.hash, **defect}
        for assessment in assessments
        for defect in assessment.defects
    ]
