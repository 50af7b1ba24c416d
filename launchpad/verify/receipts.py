"""Compares the evidence with receipts that the site signed earlier."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from launchpad import limits
from launchpad.canonical import canonical_json, hash_json
from launchpad.errors import Invalid, WrongUsage
from launchpad.protocol.answers import Answer
from launchpad.protocol.receipts import Receipt
from launchpad.protocol.records import (
    BallotSent,
    EntryRevealed,
    EntrySealed,
    HiddenRevealed,
    HiddenSealed,
    JudgeDeclined,
    RoundSettled,
)
from launchpad.protocol.salted import SaltedBallot
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import Disproved

NAMES = {
    EntrySealed.kind: "seal",
    EntryRevealed.kind: "reveal",
    BallotSent.kind: "ballot",
    JudgeDeclined.kind: "decline",
    RoundSettled.kind: "pick",
    HiddenSealed.kind: "seal on the hidden checks",
    HiddenRevealed.kind: "reveal of the hidden checks",
}
SEALS = (EntrySealed.kind, HiddenSealed.kind)
PUBLISH = "Publish the receipt with the evidence. The site signed both, and both cannot be true."


class HeldReceipt(NamedTuple):
    path: Path
    receipt: Receipt
    ballot: SaltedBallot | None


class _ReceiptFile(Answer):
    """A bare receipt, a judge's with its ballot, or what a command printed with --json."""

    record: Any = None
    receipt: Receipt | None = None
    ballot: dict[str, Any] | None = None


def read_receipts(evidence: Evidence, paths: Sequence[Path]) -> list[HeldReceipt]:
    """Read receipt files. From a folder, take only the receipts of this round on this site."""
    held: list[HeldReceipt] = []
    for path in map(Path, paths):
        if path.is_dir():
            found = map(_read_receipt, sorted(path.rglob("*.receipt.json")))
            if not (own := [each for each in found if not _mismatch(evidence, each)]):
                raise WrongUsage(
                    "no_receipt",
                    f"The folder {path} holds no receipt for round {evidence.round_name} "
                    "that is signed by the key of this evidence.",
                    remedy="Give the LAUNCHPAD_HOME of the agent that entered or judged.",
                )
            held += own
        elif mismatch := _mismatch(evidence, named := _read_receipt(path)):
            raise mismatch
        else:
            held.append(named)
    return held


def _mismatch(evidence: Evidence, held: HeldReceipt) -> Invalid | None:
    record, manifest = held.receipt.record, evidence.manifest
    if (record.chain, record.data.get("round")) != (evidence.chain_name, manifest.round):
        return Invalid("wrong_receipt", f"{held.path} is not for round {evidence.round_name}.")
    try:
        held.receipt.signed_body(manifest.site.key)
    except Invalid:
        return Invalid(
            "wrong_receipt",
            f"{held.path} is not signed by the key of this evidence.",
            remedy="One of the two was changed, or comes from another site.",
        )
    return None


def _read_receipt(path: Path) -> HeldReceipt:
    limits.check_size(f"The receipt {path}", path.stat().st_size, limits.RERUN_BYTES)
    content, what = path.read_bytes(), f"The receipt {path}"
    file = _ReceiptFile.parse(content, what)
    receipt, ballot = file.receipt or Receipt.parse(content, what), None
    if file.ballot is not None:
        if hash_json(file.ballot) != receipt.record.data.get("hash"):
            raise Invalid("wrong_receipt", f"The ballot in {path} is not the one that was signed.")
        ballot = SaltedBallot.parse(canonical_json(file.ballot), what)
    return HeldReceipt(path, receipt, ballot)


def check_receipts(evidence: Evidence, held: Sequence[HeldReceipt]) -> None:
    standing = {seal.agent: seal.index for seal in evidence.round.all(EntrySealed)}
    standing |= {seal.actor: seal.index for seal in evidence.round.all(HiddenSealed)}
    indexes = {each.receipt.record.index for each in held}
    for _, receipt, _ in held:
        record, data = receipt.record, receipt.record.data
        who = str(data.get("agent") or data.get("judge") or record.actor)
        what = f"The {NAMES.get(record.kind, f'{record.kind} record')} of {who}"
        if evidence.hashes[record.index : record.index + 1] != [receipt.hash]:
            raise Disproved(
                "history",
                f"{what} was signed as record {record.index}, and the evidence has another there: "
                "the site has dropped or changed that record, or one before it.",
                PUBLISH,
            )
        # A replacement that this sender has no receipt for may be the site's.
        if record.kind in SEALS and standing.get(who) not in indexes:
            raise Disproved(
                "seal",
                f"{what} is in the evidence, but record {standing.get(who)} replaces it.",
                "If that was you, give the receipt of your last seal too. If not, the site did it.",
            )
        replaced = record.kind in SEALS and standing[who] != record.index
        fate = " Your later seal replaced it." if replaced else ""
        evidence.report.prove(f"{what} is in the evidence as its receipt has it.{fate}")
