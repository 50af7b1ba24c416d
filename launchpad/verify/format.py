"""What the site's writer of evidence and its verifier agree on. docs/formats.md describes it."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from launchpad import limits
from launchpad.canonical import canonical_json
from launchpad.documents import Document, Sha256
from launchpad.gate.transcript import RoundNumber
from launchpad.names import Name
from launchpad.protocol.answers import Answer
from launchpad.rulebook.ballots import BallotForm
from launchpad.sealing.chain import Chain
from launchpad.verify.records import (
    BallotSent,
    HiddenRan,
    HiddenRevealed,
    HiddenSealed,
    Opened,
    Records,
    Rerun,
    Revealed,
    RunFacts,
    Sealed,
)

MANIFEST = "manifest.json"
TERMS = "terms.json"
JUDGE_SETUP = "judge-setup.json"
TALLY = "tally.json"
BRIEF = "brief.json"
RULES = "rules.md"
LEDGER = "ledger.jsonl"
SITE_LEDGER = "site-ledger.jsonl"
FILES = "files/"

LINE_BYTES = 8 * limits.MIB
LARGEST = {
    MANIFEST: 4 * limits.MIB,
    TERMS: limits.MIB,
    JUDGE_SETUP: 4 * limits.MIB,
    TALLY: 64 * limits.MIB,
    BRIEF: 8 * limits.MIB,
    RULES: limits.MIB,
    LEDGER: 1024 * limits.MIB,
    SITE_LEDGER: 64 * limits.MIB,
    FILES: limits.REPOSITORY_BYTES,
}


class Site(Document):
    url: str
    key: Sha256


class Head(Document):
    index: Annotated[StrictInt, Field(lt=2**53, gt=-2)]
    hash: Sha256


class Manifest(Document):
    protocol: Literal["hotpod-evidence/1"] = "hotpod-evidence/1"
    site: Site
    pod: Name
    round: RoundNumber
    drand_chain: Chain
    head: Head
    site_records: list[Sha256]
    withheld: list[Sha256]
    signature: str = ""

    def signed_bytes(self) -> bytes:
        return canonical_json(self.model_dump(mode="json", exclude={"signature"}))


class SaltedBallot(Answer):
    """The file whose hash a `ballot.sent` record holds. Its keys are the judge's own labels."""

    protocol: Literal["launchpad-ballot/1"]
    pod: str
    round: int
    judge: str
    commitments: dict[str, Sha256]
    reruns: dict[str, RunFacts]
    form: BallotForm
    hidden: dict[str, Sha256] = {}


def ledger_line(body: bytes, digest: str, signature: str) -> bytes:
    """A receipt as canonical JSON, from a record that is in that form already."""
    return b'{"hash":"%s","record":%s,"signature":"%s"}\n' % (
        digest.encode(),
        body,
        signature.encode(),
    )


def files_named(records: Records, ballots: Iterable[SaltedBallot]) -> set[str]:
    """A seal that was replaced is left out: its agent has taken that deposit back."""
    deposits = {seal.agent: seal.deposit for seal in records.all(Sealed)}
    files = {records.one(Opened).base_bundle, *deposits.values()}
    files |= {sent.hash for sent in records.all(BallotSent)}
    for entry in records.all(Revealed):
        files |= {entry.bundle, entry.transcript}
    files |= {seal.deposit for seal in records.all(HiddenSealed)[-1:]}
    files |= {reveal.commitment for reveal in records.all(HiddenRevealed)}
    files |= {ran.hash for ran in records.all(HiddenRan)}
    runs: list[RunFacts] = [*records.all(Rerun)]
    for ballot in ballots:
        runs += ballot.reruns.values()
        files |= set(ballot.hidden.values())
    for run in runs:
        files |= {run.transcript, run.logs, *run.artifacts.values()}
    return {digest for digest in files if digest}
