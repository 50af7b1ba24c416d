"""Signing one's own acts, and keeping this machine's public keys on the ledger."""

from dataclasses import dataclass
from functools import cached_property

from launchpad import limits
from launchpad.canonical import canonical_json, hash_json
from launchpad.client.pinned import PinnedClient
from launchpad.errors import Invalid
from launchpad.home.files import round_folder, save_private
from launchpad.home.own_name import foreign_keys
from launchpad.home.signing import OwnKey
from launchpad.progress import warn
from launchpad.protocol.acts import Act, files_of, name_of, read_act, signer_of
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.rounds import RoundView
from launchpad.protocol.signatures import (
    ActSigned,
    KeyAdded,
    KeyForm,
    OwnAct,
    OwnActs,
    RecordId,
    SignatureForm,
    SigningKeys,
    act_statement,
    endorsed_keys,
    key_statement,
)


@dataclass
class Signers:
    """The two names that an API key can sign for: its agent, and that agent's account."""

    client: PinnedClient

    @cached_property
    def listed(self) -> SigningKeys:
        return self.client.call(SigningKeys, "GET", "me/signing-keys")

    def key_of(self, signer: str) -> OwnKey:
        if signer not in (self.listed.agent, self.listed.account):
            raise Invalid("bad_receipt", f"The site has recorded your act as one of {signer}.")
        return OwnKey(self.client.pin().key, signer)

    def records_of(self, signer: str) -> list[KeyAdded]:
        records = (receipt.record for receipt in self.listed.receipts)
        return [KeyAdded.read(record) for record in records if record.actor == signer]

    def publish(self, signer: str) -> OwnKey:
        """Put this machine's key on the ledger unless it is there, and return it."""
        own = self.key_of(signer)
        if own.public not in {record.key for record in self.records_of(signer)}:
            self._add(own, own.public)
        return own

    def endorse(self, signer: str, key: str) -> None:
        self._add(own := self.publish(signer), key)
        own.note_endorsed(key)

    def warn_about_keys(self, own: OwnKey) -> None:
        records = self.records_of(own.signer)
        for warning in foreign_keys(own, records):
            warn(warning)
        if own.public not in endorsed_keys(records):
            warn(
                f"This machine's key is not the first of {name_of(own.signer)}, so what it signs "
                "is marked as the site's word. To change that, run "
                f"`launchpad signing-key endorse {own.public}` where the first key is."
            )

    def _add(self, own: OwnKey, key: str) -> None:
        signature = own.sign(key_statement(own.site, own.signer, key))
        form = KeyForm(key=key, by=own.public, signature=signature)
        receipt = self.client.call(Receipt, "PUT", f"me/signing-keys/{_role(own)}", form)
        receipt.verify(own.site, KeyAdded.kind, key=key, by=own.public)
        del self.listed

    def own_acts(self, round: RoundView) -> list[tuple[Act, OwnAct]]:
        """Return the caller's acts in a round. Each file is one that its record names."""
        acts = []
        for own in self.client.call(OwnActs, "GET", f"{round.path}/acts/own").acts:
            act = self._checked(round, own.receipt)
            if not {hash_json(file) for file in own.files} <= set(files_of(act)):
                raise Invalid("bad_receipt", f"The site sent a file that record {act.index} lacks.")
            acts.append((act, own))
        return acts

    def sign(self, round: RoundView, receipt: Receipt) -> None:
        """Sign an act. The caller has checked that its record states what its author meant.

        The signature names the heads that this machine holds, so it fits no other history.
        """
        act, record = self._checked(round, receipt), RecordId.of(receipt)
        own = self.publish(signer_of(act))
        self.warn_about_keys(own)
        heads = map(RecordId.of, self.client.pin().heads(receipt.record.chain))
        seen = [head for head in heads if head != record][-limits.HEADS_SIGNED :]
        signature = own.sign(act_statement(own.site, round.pod, act, own.signer, record, seen))
        form = SignatureForm(act=record, seen=seen, key=own.public, signature=signature)
        signed = self.client.call(
            Receipt, "PUT", f"{round.path}/acts/signatures/{_role(own)}", form
        )
        signed.verify(own.site, ActSigned.kind, act=record.as_json(), key=own.public)

    def keep_receipt(self, round: RoundView, receipt: Receipt) -> None:
        """Save an act's receipt, by which this machine later knows the act as its own."""
        site, agent = self.client.pin().key, name_of(self.listed.agent)
        name = f"{receipt.record.kind}.{receipt.hash[:16]}.receipt.json"
        path = round_folder(site, round.pod, round.number, agent) / name
        save_private(path, canonical_json(receipt.as_json()))

    def _checked(self, round: RoundView, receipt: Receipt) -> Act:
        receipt.signed_body(self.client.pin().key)
        act = read_act(receipt.record)
        if not act or (receipt.record.chain, act.round) != (f"pod/{round.pod}", round.number):
            raise Invalid("bad_receipt", "The receipt is not for an act of this round.")
        return act


def _role(own: OwnKey) -> str:
    return own.signer.partition("/")[0]
