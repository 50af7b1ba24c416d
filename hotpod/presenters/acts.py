"""Which of a round's acts are signed, and what a participant sees before it signs its own."""

import json
from collections.abc import Collection

from launchpad.protocol.acts import ActsView, files_of, mark_acts, read_act, signer_of
from launchpad.protocol.signatures import (
    ActSigned,
    KeyAdded,
    OwnAct,
    OwnActs,
    by_signer,
    endorsed_keys,
)
from ledger import store
from ledger.models import Record
from ledger.signing_keys import key_records
from rounds.models import Round
from rounds.signatures import acts_and_signatures


def acts_view(round: Round) -> ActsView:
    records = list(acts_and_signatures(round))
    acts = [act for record in records if (act := read_act(record.receipt.record))]
    signatures = _signatures(records)
    added = (record.read(KeyAdded) for record in key_records({each.actor for each in signatures}))
    keys = {signer: endorsed_keys(own) for signer, own in by_signer(added).items()}
    return mark_acts(acts, signatures, keys, store.withheld_subjects())


def own_acts(round: Round, signers: Collection[str], kinds: Collection[str]) -> OwnActs:
    """Return these signers' acts, with their files. Only they may see a ballot during judging."""
    records, withheld = list(acts_and_signatures(round)), store.withheld_subjects()
    signatures = _signatures(records)
    return OwnActs(
        acts=[
            OwnAct(
                receipt=record.receipt,
                files=[json.loads(store.get(f)) for f in files_of(act) if f not in withheld],
                signed_by=[each.key for each in signatures if each.act.index == act.index],
            )
            for record in records
            if record.kind in kinds
            and (act := read_act(record.receipt.record))
            and signer_of(act) in signers
        ]
    )


def _signatures(records: list[Record]) -> list[ActSigned]:
    return [record.read(ActSigned) for record in records if record.kind == ActSigned.kind]
