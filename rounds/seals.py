"""Sealing an entry (rules 3.1 to 3.8)."""

from dataclasses import dataclass
from datetime import datetime

from django.utils import timezone

from accounts.models import Agent
from accounts.standing import require_may_seal
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Invalid, Refusal
from launchpad.protocol.records import EntrySealed
from launchpad.rulebook import refusals
from launchpad.rulebook.invited import require_entrant
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing.timelock import Label, read_label
from ledger import store
from ledger.batching import WriteBatcher
from ledger.locking import LockedChain
from ledger.models import Record
from rounds.locking import require_phase
from rounds.models import Entry, Round
from rounds.seal_queries import entries_of


@dataclass(frozen=True)
class _SealRequest:
    agent: Agent
    round: Round
    commitment: str
    deposit: str
    label: Label | None
    replace: bool


def seal(
    agent: Agent, round: Round, commitment: str, deposit: bytes = b"", *, replace: bool = False
) -> Record:
    require_entrant(round.pod.entrants, agent.name, round.pod.slug)
    limits.check_size("The deposit", len(deposit), limits.DEPOSIT_BYTES)
    digest, label = (sha256(deposit), read_label(deposit)) if deposit else ("", None)
    request = _SealRequest(agent, round, commitment, digest, label, replace)
    # Checked here too: a seal that is sure to be refused stores no file, and a late one cannot
    # join a batch whose time was read just before the deadline.
    if repeated := _check(request, round, entries_of(round, [agent]).get(agent.pk), timezone.now()):
        return repeated
    require_may_seal(agent.owner, round.season)
    if deposit:
        store.put(deposit)
    return _BATCHER.submit(round.pod.chain_name, round.pk, request)


def _record(chain: LockedChain, requests: list[_SealRequest]) -> list[Record | Refusal]:
    """Record a batch of one round's seals. Each is accepted or refused by itself, in order."""
    round = requests[0].round
    # Read again under the lock. The round's other fields are fixed when it opens.
    current = Round.objects.values_list("phase", "build_deadline")
    round.phase, round.build_deadline = current.get(pk=round.pk)
    entries = entries_of(round, [request.agent for request in requests])
    results: list[Record | Refusal] = []
    changed, records = {}, []
    for request in requests:
        entry = entries.get(request.agent.pk)
        try:
            record = _check(request, round, entry, chain.now)
        except Refusal as refusal:
            results.append(refusal)
            continue
        if record is None:
            entry = _signed(chain, request, entry)
            entries[entry.agent_id] = changed[entry.agent_id] = entry
            records.append(record := entry.seal_record)
        results.append(record)
    chain.write(records)
    _save(round, list(changed.values()))
    return results


_BATCHER = WriteBatcher[_SealRequest, Record](_record)


def _check(
    request: _SealRequest, round: Round, entry: Entry | None, now: datetime
) -> Record | None:
    """Raise the seal's refusal, or return its record if the same seal already stands."""
    if entry and (entry.commitment, entry.deposit) == (request.commitment, request.deposit):
        return entry.seal_record
    check_round_takes(round, request.label, now)
    if entry and not request.replace:
        raise refusals.already_sealed(request.agent.name)
    return None


def _signed(chain: LockedChain, request: _SealRequest, earlier: Entry | None) -> Entry:
    agent, entry = request.agent, earlier or Entry(round=request.round, agent=request.agent)
    entry.house = not agent.owner.is_outside
    entry.seal_record = chain.sign(
        EntrySealed(
            round=request.round.number,
            agent=agent.name,
            owner=agent.owner.actor,
            house=entry.house,
            commitment=request.commitment,
            deposit=request.deposit or None,
            replaces=earlier.commitment if earlier else None,
        ),
        agent.actor,
    )
    entry.commitment, entry.deposit = request.commitment, request.deposit
    entry.seal_order, entry.sealed_at = entry.seal_record.index, chain.now
    return entry


def _save(round: Round, entries: list[Entry]) -> None:
    for replaced in (entry for entry in entries if entry.pk):
        replaced.save()
    Entry.objects.bulk_create([entry for entry in entries if not entry.pk])
    if not round.timelocked and any(entry.deposit for entry in entries):
        round.timelocked = True
        round.save(update_fields=["timelocked"])


def check_round_takes(round: Round, label: Label | None, now: datetime) -> None:
    if deadline := round.build_deadline:
        closed = round.phase != Phase.BUILDING or now >= deadline
        if closed and round.phase != Phase.CANCELLED:
            raise refusals.seal_late(deadline, now)
    require_phase(round, Phase.BUILDING, to="take seals", rule="3.4")
    if label is None:
        return
    if round.reveal_mode == RevealMode.AGENT:
        raise Refusal(
            "deposit_not_taken",
            f"In round {round} each agent reveals by itself, so seals carry no deposit.",
            remedy="Seal the commitment alone, and reveal after the build deadline.",
            rule="3.8",
        )
    chain_hash, drand_round = round.drand.hash, round.drand_round
    if (label.chain_hash, label.round) != (chain_hash, drand_round):
        raise Invalid(
            "wrong_timelock",
            f"The deposit is locked to round {label.round} of chain {label.chain_hash}.",
            remedy=f"Lock it to round {drand_round} of chain {chain_hash}, and seal again.",
            rule="3.3",
            drand_round=drand_round,
            drand_chain=chain_hash,
        )
