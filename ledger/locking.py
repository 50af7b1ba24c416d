"""Writing to the ledger. Every change of state happens inside `lock_chain`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from launchpad.canonical import sha256
from launchpad.protocol.receipts import LedgerRecord
from launchpad.protocol.records import SITE, RecordData
from launchpad.times import stamp
from ledger.events import events_of
from ledger.jobs import require_lease
from ledger.models import Chain, Event, Record
from ledger.signing import sign


@dataclass(frozen=True)
class LockedChain:
    """A chain that this transaction has locked. `now` is the time of the whole change."""

    _chain: Chain
    now: datetime

    @property
    def name(self) -> str:
        return self._chain.name

    @property
    def length(self) -> int:
        return self._chain.length

    def record(self, data: RecordData, actor: str = SITE) -> Record:
        """Sign `data`, and append it to the chain."""
        record = self.sign(data, actor)
        self.write([record])
        return record

    def sign(self, data: RecordData, actor: str = SITE) -> Record:
        """Return the chain's next record. Pass it to `write` before the lock is released."""
        chain = self._chain
        body = LedgerRecord(
            chain=chain.name,
            index=chain.length,
            previous=chain.head,
            at=stamp(self.now),
            kind=data.kind,
            actor=actor,
            data=data.as_json(),
        ).canonical()
        record = Record(
            chain=chain,
            index=chain.length,
            kind=data.kind,
            at=self.now,
            body=body.decode(),
            hash=sha256(body),
            signature=sign(body),
        )
        chain.length, chain.head = chain.length + 1, record.hash
        return record

    def write(self, records: list[Record]) -> None:
        Record.objects.bulk_create(records)
        Event.objects.bulk_create(event for record in records for event in events_of(record))
        self._chain.save(update_fields=["length", "head"])


@contextmanager
def lock_chain(chain_name: str = SITE) -> Iterator[LockedChain]:
    """Lock a chain for one transaction. Whoever needs two takes the pod's before the site's."""
    with transaction.atomic():
        chain, _ = Chain.objects.select_for_update().get_or_create(name=chain_name)
        # Read under the lock, so that a request and the closing of its phase cannot both win.
        yield LockedChain(chain, timezone.now())
        require_lease()
