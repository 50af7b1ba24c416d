"""A set of signed records, looked up by the model of their kind."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, TypeVar

from launchpad.protocol.receipts import LedgerRecord
from launchpad.protocol.records import RecordData
from launchpad.verify.report import count, reported_as, require

Data = TypeVar("Data", bound=RecordData)


class Records:
    def __init__(self, records: Iterable[LedgerRecord]) -> None:
        self._raw: dict[str, list[LedgerRecord]] = defaultdict(list)
        self._read: dict[str, list[Any]] = {}
        for record in records:
            self._raw[record.kind].append(record)

    def all(self, model: type[Data]) -> list[Data]:
        if model.kind not in self._read:
            self._read[model.kind] = [_read_as(model, record) for record in self._raw[model.kind]]
        return self._read[model.kind]

    def one(self, model: type[Data]) -> Data:
        found = self.all(model)
        has = count(len(found), f"{model.kind} record")
        require(len(found) == 1, "ledger", f"The evidence has {has}, where it must have one.")
        return found[0]

    def in_order(self, *models: type[RecordData]) -> list[RecordData]:
        found = (record for model in models for record in self.all(model))
        return sorted(found, key=lambda record: record.index)

    def timeline(self) -> list[RecordData]:
        """Return the records of every kind in order, with only their index, time and actor."""
        found = (_read_as(RecordData, record) for kind in self._raw.values() for record in kind)
        return sorted(found, key=lambda record: record.index)


def _read_as(model: type[Data], record: LedgerRecord) -> Data:
    with reported_as("ledger", "A record lacks what its kind must state"):
        return model.read(record)
