"""A kind of record for the tests of the ledger itself."""

from launchpad.protocol.records import RecordData


class Note(RecordData):
    kind = "example.noted"
    text: str = ""
