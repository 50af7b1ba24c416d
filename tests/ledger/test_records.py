"""Each kind of record has one model, which writes it and reads it."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import pytest
from pydantic import ValidationError

from launchpad.errors import Invalid
from launchpad.protocol import admin_records, records, signatures
from launchpad.protocol.receipts import NO_PREVIOUS, LedgerRecord
from launchpad.protocol.records import BuildClosed, RevealFellBack

ROOT = Path(__file__).parents[2]
MODELS = {
    model.kind: model
    for module in (records, admin_records, signatures)
    for model in vars(module).values()
    if isinstance(model, type) and issubclass(model, records.RecordData) and hasattr(model, "kind")
}


def signed(kind, **data):
    at = "2030-03-01T12:00:00Z"
    header = {"chain": "pod/quiz", "index": 7, "previous": NO_PREVIOUS, "at": at, "actor": "site"}
    return LedgerRecord(kind=kind, data=data, **header)


@pytest.mark.parametrize("version", ["0.1.0", "0.1.1"])
def test_every_record_of_a_stored_site_is_read_with_nothing_lost(version):
    with ZipFile(ROOT / f"tests/production/stored_sites/{version}.zip") as backup:
        bodies = [json.loads(row)["body"] for row in backup.open("rows/ledger_record.jsonl")]
    assert bodies
    for record in map(LedgerRecord.model_validate_json, bodies):
        assert MODELS[record.kind].read(record).as_json() == record.data


@pytest.mark.parametrize("kind", MODELS)
def test_no_kind_can_be_written_with_an_unknown_key(kind):
    with pytest.raises(ValidationError) as refused:
        MODELS[kind](misspelt=1)
    assert ("misspelt",) in [fault["loc"] for fault in refused.value.errors()]


@pytest.mark.parametrize("data", [{"round": 1}, {"round": 1, "seals": "many"}])
def test_a_missing_or_mistyped_key_is_neither_written_nor_read(data):
    with pytest.raises(ValidationError, match="seals"):
        BuildClosed(**data)
    with pytest.raises(Invalid, match=r"Record 7 \(build.closed\) is not valid: seals"):
        BuildClosed.read(signed("build.closed", **data))


def test_a_key_from_a_later_version_is_passed_over():
    closed = BuildClosed.read(signed("build.closed", round=1, seals=2, newer=True, index=99))
    assert (closed.as_json(), closed.index, closed.actor) == ({"round": 1, "seals": 2}, 7, "site")


@pytest.mark.parametrize(("reason", "bad"), [("The deposit is bad. No.", True), ("Later.", False)])
def test_the_first_sites_bad_deposits_are_known_by_their_reason(reason, bad):
    record = signed("reveal.fell_back", round=1, agents=["alpha"], reason=reason)
    assert RevealFellBack.read(record).deposit_is_bad is bad


def test_the_docs_name_every_kind_and_each_of_its_keys():
    documented = {}
    for row in (ROOT / "docs/formats.md").read_text().splitlines():
        if row.startswith("| `"):
            kinds, keys = (re.findall(r"`([\w.]+)`", cell) for cell in row.split("|")[1:3])
            documented |= dict.fromkeys(kinds, frozenset(keys))
    shared = {"round", "by", *records.RunFacts.model_fields}  # Each is described once.
    for kind, model in MODELS.items():
        keys = set(model.model_fields) - shared - ({"reason"} if "admin." in kind else set())
        assert keys <= documented[kind], kind
