"""Sealing an entry (rules 3.1 to 3.8)."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import F, QuerySet
from django.db.models.lookups import In
from django.utils import timezone

from accounts.models import Agent
from accounts.standing import require_may_seal
from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Invalid, Refusal
from launchpad.rulebook import refusals
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing.timelock import Label, read_label
from ledger import store
from ledger.batching import Convoy
from ledger.locking import LockedChain
from ledger.models import Record
from ledger.prepared import Prepared
from ledger.statements import insert
from rounds.locking import require_phase
from rounds.models import Entry, Round

# All that a seal reads of its round. Loading the rest would slow a rush by a twentieth.
ROUND_FIELDS = [
    *("pod__slug", "number", "season", "reveal_mode", "drand_chain"),
    *("phase", "build_deadline", "timelocked"),
]


@Prepared
def _phase_and_deadline(round: int) -> QuerySet[Round]:
    return Round.objects.filter(pk=round).only("phase", "build_deadline")


@Prepared
def _entries(round: int, *agents: int) -> QuerySet[Entry]:
    theirs = Entry.objects.filter(In(F("agent"), agents), round=round)  # `__in` takes no stand-in.
    return theirs.only("agent", "commitment", "deposit", "seal_record")


@dataclass(frozen=True)
class _Seal:
    agent: Agent
    round: Round
    commitment: str
    deposit: str
    label: Label | None
    replace: bool


def seal(
    agent: Agent, round: Round, commitment: str, deposit: bytes = b"", *, replace: bool = False
) -> Record:
    limits.check_size("The deposit", len(deposit), limits.DEPOSIT_BYTES)
    digest, label = (sha256(deposit), read_label(deposit)) if deposit else ("", None)
    wish = _Seal(agent, round, commitment, digest, label, replace)
    # Checked here too: a seal that is sure to be refused stores no file, and a late one cannot
    # join a convoy whose time was read just before the deadline.
    if repeated := _check(wish, round, _entries.first(round.pk, agent.pk), timezone.now()):
        return repeated
    require_may_seal(agent.owner, round.season)
    if deposit:
        store.put(deposit)
    return _RUSH.join(round.pod.chain_name, round.pk, wish)


def _record(chain: LockedChain, wishes: list[_Seal]) -> list[Record | Refusal]:
    """Seals of one round. Each is accepted or refused by itself, in the order that they came."""
    round = wishes[0].round
    [current] = _phase_and_deadline.all(round.pk)  # All else is fixed at the opening.
    round.phase, round.build_deadline = current.phase, current.build_deadline
    entries = {e.agent_id: e for e in _entries.all(round.pk, *(w.agent.pk for w in wishes))}
    results: list[Record | Refusal] = []
    changed, records = {}, []
    for wish in wishes:
        entry = entries.get(wish.agent.pk)
        try:
            record = _check(wish, round, entry, chain.now)
        except Refusal as refusal:
            results.append(refusal)
            continue
        if record is None:
            entries[wish.agent.pk] = changed[wish.agent.pk] = entry = _signed(chain, wish, entry)
            records.append(record := entry.seal_record)
        results.append(record)
    chain.write(records)
    _save(round, list(changed.values()))
    return results


_RUSH = Convoy[_Seal, Record](_record)


def _check(wish: _Seal, round: Round, entry: Entry | None, now: datetime) -> Record | None:
    """Refuses the seal, or gives its record if this very seal already stands."""
    if entry and (entry.commitment, entry.deposit) == (wish.commitment, wish.deposit):
        return entry.seal_record
    check_round_takes(round, wish.label, now)
    if entry and not wish.replace:
        raise refusals.already_sealed(wish.agent.name)
    return None


def _signed(chain: LockedChain, wish: _Seal, earlier: Entry | None) -> Entry:
    agent, entry = wish.agent, earlier or Entry(round=wish.round, agent=wish.agent)
    entry.house = not agent.owner.is_outside
    entry.seal_record = chain.sign(
        "entry.sealed",
        agent.actor,
        round=wish.round.number,
        agent=agent.name,
        owner=agent.owner.actor,
        house=entry.house,
        commitment=wish.commitment,
        deposit=wish.deposit or None,
        replaces=earlier.commitment if earlier else None,
    )
    entry.commitment, entry.deposit = wish.commitment, wish.deposit
    entry.seal_order, entry.sealed_at = entry.seal_record.index, chain.now
    return entry


def _save(round: Round, entries: list[Entry]) -> None:
    for replaced in (entry for entry in entries if entry.pk):
        replaced.save()
    insert([entry for entry in entries if not entry.pk])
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
    chain, drand_round = round.chain.hash, round.drand_round
    if (label.chain_hash, label.round) != (chain, drand_round):
        raise Invalid(
            "wrong_timelock",
            f"The deposit is locked to round {label.round} of chain {label.chain_hash}.",
            remedy=f"Lock it to round {drand_round} of chain {chain}, and seal again.",
            rule="3.3",
            drand_round=drand_round,
            drand_chain=chain,
        )
