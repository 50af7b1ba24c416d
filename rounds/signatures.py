"""A round's acts, and their authors' signatures. A signature changes no result."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from django.db.models import Q

from launchpad.errors import Forbidden, Invalid, NotFound, Refusal
from launchpad.protocol.acts import MODELS, Act, read_act, signer_of
from launchpad.protocol.signatures import ActSigned, RecordId, SignatureForm
from ledger.batching import WriteBatcher
from ledger.locking import LockedChain
from ledger.models import Record, SigningKey
from ledger.signing import site_key
from ledger.signing_keys import require_on_ledger
from rounds.models import Round


def acts_and_signatures(round: Round) -> Iterator[Record]:
    """Yield the records of the round's seals, ballots, declines, settlement and signatures."""
    records = Record.objects.filter(
        chain=round.pod.chain_name,
        kind__in=[*MODELS, ActSigned.kind],
        body__contains=f'"round":{round.number}',
    )
    return (each for each in records if each.receipt.record.data["round"] == round.number)


def act_named_in(form: SignatureForm, round: Round) -> Act:
    """Return the act that a signature is for, if the pod's chain has every record that it names."""
    named = [form.act, *form.seen]
    chain = Record.objects.filter(chain=round.pod.chain_name)
    found = {each.index: each for each in chain.filter(index__in=[head.index for head in named])}
    for head in named:
        _require_in_chain(head, found.get(head.index))
    act = read_act(found[form.act.index].receipt.record)
    if act is None or act.round != round.number:
        raise NotFound(
            "no_such_act",
            f"Record {form.act.index} is not a seal, ballot, decline or pick of round {round}.",
        )
    return act


def sign_act(signer: str, round: Round, act: Act, form: SignatureForm) -> Record:
    """Record a signature. All that it is checked against is final, so that needs no lock."""
    if signer_of(act) != signer:
        raise Forbidden("not_your_act", f"Only {signer_of(act)} can sign record {act.index}.")
    keys = list(SigningKey.objects.filter(signer=signer).values_list("key", flat=True))
    require_on_ledger(signer, keys, form.key)
    if not form.is_valid(site_key(), round.pod.slug, act, signer):
        raise Invalid("wrong_signature", f"That is not a signature by {form.key} of this act.")
    signed = ActSigned(round=round.number, first_key=keys[0], **dict(form))
    return _BATCHER.submit(round.pod.chain_name, round.pk, (signer, signed))


def _require_in_chain(head: RecordId, record: Record | None) -> None:
    if record is None or record.hash != head.hash:
        raise Refusal(
            "unknown_record",
            f"The pod's chain does not have {head.hash} as record {head.index}.",
            remedy="If the site gave you that record, it has rewritten its history.",
        )


def _record(chain: LockedChain, requests: list[tuple[str, ActSigned]]) -> list[Record]:
    """Record a batch of signatures. A key signs an act once, and then gets the same record."""
    later = Record.objects.filter(
        reduce(or_, (Q(body__contains=signed.act.hash) for _, signed in requests)),
        chain=chain.name,
        kind=ActSigned.kind,
        index__gt=min(signed.act.index for _, signed in requests),
    )
    recorded = {_identity(record.read(ActSigned)): record for record in later}
    new = []
    for signer, signed in requests:
        if _identity(signed) not in recorded:
            new.append(record := chain.sign(signed, signer))
            recorded[_identity(signed)] = record
    chain.write(new)
    return [recorded[_identity(signed)] for _, signed in requests]


def _identity(signed: ActSigned) -> tuple[int, str]:
    return signed.act.index, signed.key


_BATCHER = WriteBatcher[tuple[str, ActSigned], Record](_record)
