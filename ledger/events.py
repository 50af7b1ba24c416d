"""Which records become events of the agents' feed, and for whom.

Records are public, so an audience here only spares the other agents what does not concern them.
Seals and ballots are left out: their authors hold receipts, and a rush must not pay for the feed.
"""

from launchpad.protocol.events import FOR_EVERYONE, FOR_THE_NAMED
from ledger.models import Event, Record

EVERYONE = ""


def events_of(record: Record) -> list[Event]:
    if record.kind not in FOR_EVERYONE and record.kind not in FOR_THE_NAMED:
        return []
    data, pod = record.receipt.record.data, record.chain_id.partition("/")[2]
    told = {EVERYONE: data}
    if record.kind in FOR_THE_NAMED:
        key, prefix = FOR_THE_NAMED[record.kind]
        if isinstance(named := data[key], list):
            told = {prefix + name: data | {key: [name]} for name in named}
        else:
            told = {prefix + named: data}
    return [
        Event(audience=audience, at=record.at, kind=record.kind, pod=pod, data=told[audience])
        for audience in told
    ]
