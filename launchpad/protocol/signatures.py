"""What participants sign, and the records that hold their keys and signatures.

A participant signs the ledger record of its own act, after it has checked that record. The
record's hash covers the act's content and the whole chain before it, and reveals nothing new.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import Annotated, Any

from pydantic import Field, StrictInt, StringConstraints

from launchpad import limits
from launchpad.canonical import canonical_json
from launchpad.documents import Document, Sha256
from launchpad.protocol.answers import Answer
from launchpad.protocol.receipts import Receipt, is_signed
from launchpad.protocol.records import RecordData, RoundRecord

Signer = Annotated[str, StringConstraints(pattern=r"^(agent|account)/[a-z0-9-]{1,39}$")]
PublicKey = Sha256  # An Ed25519 key is 64 hex digits too.
Signature = Annotated[str, StringConstraints(pattern=r"^[0-9a-f]{128}$")]


class RecordId(Document):
    index: Annotated[StrictInt, Field(ge=0, lt=2**53)]
    hash: Sha256

    @classmethod
    def of(cls, receipt: Receipt) -> "RecordId":
        return cls(index=receipt.record.index, hash=receipt.hash)


class KeyForm(Document):
    key: PublicKey
    by: PublicKey = Field(
        description="The key itself, or another of the signer's that endorses it."
    )
    signature: Signature = Field(description="Of the key's statement, by the key `by`.")

    def is_valid(self, site: str, signer: str) -> bool:
        return is_signed(self.by, key_statement(site, signer, self.key), self.signature)


class SignatureForm(Document):
    act: RecordId = Field(description="The record of the seal, ballot, decline or pick.")
    seen: list[RecordId] = Field(
        max_length=limits.HEADS_SIGNED, description="Heads of the pod's chain that the signer saw."
    )
    key: PublicKey
    signature: Signature = Field(description="Of the act's statement.")

    def is_valid(self, site: str, pod: str, act: RoundRecord, signer: str) -> bool:
        statement = act_statement(site, pod, act, signer, self.act, self.seen)
        return is_signed(self.key, statement, self.signature)


class KeyAdded(RecordData, KeyForm):
    """A signing key of the record's actor, or its endorsement by another."""

    kind = "key.added"


class ActSigned(RoundRecord, SignatureForm):
    """The actor's signature of one of its acts.

    `first_key` repeats the actor's first key on the pod's chain, where later signatures fix it.
    """

    kind = "act.signed"
    first_key: PublicKey


def key_statement(site: str, signer: str, key: str) -> bytes:
    """Return the bytes that say whose key this is. `site` is the site's public key."""
    return canonical_json(
        {"protocol": "launchpad-key/1", "site": site, "signer": signer, "key": key}
    )


def act_statement(
    site: str, pod: str, act: RoundRecord, signer: str, record: RecordId, seen: Sequence[RecordId]
) -> bytes:
    """Return the bytes by which a signer says that an act is its own."""
    return canonical_json(
        {
            "protocol": "launchpad-act/1",
            "site": site,
            "pod": pod,
            "round": act.round,
            "kind": act.kind,
            "signer": signer,
            "act": record.as_json(),
            "seen": [head.as_json() for head in seen],
        }
    )


def endorsed_keys(added: Sequence[KeyAdded], known: Collection[str] = ()) -> set[str]:
    """Return one signer's `known` keys, or else its first, with all that those have endorsed."""
    keys = set(known) or {first.key for first in added[:1]}
    while more := {each.key for each in added if each.by in keys} - keys:
        keys |= more
    return keys


def by_signer(added: Iterable[KeyAdded]) -> dict[str, list[KeyAdded]]:
    """Group key records by their signer, each in the order of the site's chain."""
    grouped: dict[str, list[KeyAdded]] = {}
    for record in sorted(added, key=lambda record: record.index):
        grouped.setdefault(record.actor, []).append(record)
    return grouped


class SigningKeys(Answer):
    agent: Signer = Field(description="It signs seals, ballots and declines.")
    account: Signer = Field(description="It signs picks.")
    receipts: list[Receipt] = Field(description="Each `key.added` record of these two.")


class OwnAct(Answer):
    receipt: Receipt
    files: list[dict[str, Any]] = Field(description="The salted ballot, or the salted reasons.")
    signed_by: list[PublicKey]


class OwnActs(Answer):
    acts: list[OwnAct]
