"""Reads the evidence, and checks its signed head, its records and the hash of every file."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from launchpad import limits
from launchpad.canonical import canonical_json
from launchpad.protocol.admin_records import AdminWithhold
from launchpad.protocol.receipts import NO_PREVIOUS, Receipt, is_signed
from launchpad.protocol.records import (
    SITE,
    AgentRegistered,
    AwardsCorrected,
    BallotSent,
    BriefPublished,
    PodFrozen,
    PodLaunched,
    RoundCancelled,
    RoundOpened,
    RoundSettled,
    SiteCreated,
)
from launchpad.protocol.salted import SaltedBallot
from launchpad.protocol.signatures import ActSigned
from launchpad.sealing.chain import QUICKNET
from launchpad.verify.archive import Archive
from launchpad.verify.format import (
    BRIEF,
    FILES,
    LEDGER,
    MANIFEST,
    SITE_LEDGER,
    Head,
    Manifest,
    files_named,
    files_withheld,
    ledger_line,
)
from launchpad.verify.records import Records
from launchpad.verify.report import Report, fail, reported_as, require

# What a round inherits from the rest of its pod's chain.
POD_KINDS = {
    model.kind
    for model in (
        PodLaunched,
        PodFrozen,
        RoundOpened,
        RoundSettled,
        RoundCancelled,
        AwardsCorrected,
        ActSigned,
    )
}


@dataclass
class Evidence:
    archive: Archive
    manifest: Manifest
    report: Report
    hashes: list[str]  # The hash of each record of the pod's chain, by index.
    round: Records
    pod: Records
    site: Records
    ballots: dict[str, SaltedBallot] = field(default_factory=dict)  # By hash, unless withheld.

    @property
    def round_name(self) -> str:
        return f"{self.manifest.pod}/{self.manifest.round}"

    @property
    def chain_name(self) -> str:
        return f"pod/{self.manifest.pod}"

    @cached_property
    def owners(self) -> dict[str, str]:
        """The account of each agent that sealed an entry or had a seat."""
        registered = self.site.all(AgentRegistered)
        owners = {each.agent: each.actor for each in registered}
        require(len(owners) == len(registered), "ledger", "The site registered an agent twice.")
        return owners

    def file(self, digest: str, limit: int = limits.REPOSITORY_BYTES) -> bytes | None:
        """Return a stored file's content, or None if it is withheld."""
        withheld = digest in self.manifest.withheld
        return None if withheld else self.archive.read(FILES + digest, limit)


def read_evidence(archive: Archive) -> Evidence:
    manifest = _read_manifest(archive)
    chain, site = manifest.drand_chain, manifest.site
    hashes, own, inherited = [], [], []
    for receipt in _pod_chain(archive, manifest):
        hashes.append(receipt.hash)
        if receipt.record.data.get("round") == manifest.round:
            own.append(receipt.record)
        if receipt.record.kind in POD_KINDS:
            inherited.append(receipt.record)
    of_site = _site_records(archive, manifest)
    report = Report(site.url, site.key, manifest.pod, manifest.round, receipt, chain == QUICKNET)
    report.prove(
        f"The pod's {len(hashes):,} ledger records are one unbroken chain up to the signed head "
        f"{hashes[-1][:16]}, and the site's key signed each."
    )
    evidence = Evidence(
        archive, manifest, report, hashes, Records(own), Records(inherited), of_site
    )
    _check_files(evidence)
    return evidence


def _read_manifest(archive: Archive) -> Manifest:
    content = archive.read(MANIFEST)
    with reported_as("manifest", "This is not evidence that this program can read"):
        manifest = Manifest.parse(content, MANIFEST)
        signed = is_signed(manifest.site.key, manifest.signed_bytes(), manifest.signature)
    require(signed, "manifest", f"{MANIFEST} is not signed by the key that it names.")
    is_canonical = content == canonical_json(manifest.as_json())
    require(is_canonical, "manifest", f"{MANIFEST} is not written as canonical JSON.")
    return manifest


def _signed_records(archive: Archive, name: str, chain: str, key: str) -> Iterator[Receipt]:
    for number, line in enumerate(archive.lines(name), start=1):
        with reported_as("ledger", f"Line {number} of {name}"):
            receipt = Receipt.parse(line, "It")
        record = receipt.record
        which = f"Record {record.index} ({record.kind:.60}) in {name}"
        with reported_as("ledger", which):
            body = receipt.signed_body(key)
        require(record.chain == chain, "ledger", f"{which} belongs to another chain.")
        is_canonical = line == ledger_line(body, receipt.hash, receipt.signature)
        require(is_canonical, "ledger", f"{which} is not one line of canonical JSON.")
        yield receipt


def _pod_chain(archive: Archive, manifest: Manifest) -> Iterator[Receipt]:
    head = Head(index=-1, hash=NO_PREVIOUS)
    for receipt in _signed_records(archive, LEDGER, f"pod/{manifest.pod}", manifest.site.key):
        require(
            receipt.record.follows(head.index, head.hash),
            "ledger",
            f"The chain is broken at record {head.index + 1}: it is missing, moved or replaced.",
        )
        head = Head(index=receipt.record.index, hash=receipt.hash)
        yield receipt
    require(
        head.index >= 0 and head == manifest.head,
        "ledger",
        f"{LEDGER} does not end at the signed head, record {manifest.head.index}.",
    )


def _site_records(archive: Archive, manifest: Manifest) -> Records:
    receipts = list(_signed_records(archive, SITE_LEDGER, SITE, manifest.site.key))
    listed = [receipt.hash for receipt in receipts] == manifest.site_records
    require(listed, "ledger", f"{SITE_LEDGER} does not hold the records that {MANIFEST} lists.")
    records = Records(receipt.record for receipt in receipts)
    same_key = records.one(SiteCreated).key == manifest.site.key
    require(same_key, "ledger", "The site's first record names another key.")
    return records


def _check_files(evidence: Evidence) -> None:
    archive, withheld = evidence.archive, set(evidence.manifest.withheld)
    present = {name.removeprefix(FILES) for name in archive.names if name.startswith(FILES)}
    for digest in sorted(present):
        unchanged = archive.sha256(FILES + digest) == digest
        require(unchanged, "file", f"{FILES}{digest:.100} was changed: that is not its hash.")
    for sent in evidence.round.all(BallotSent):
        if (content := evidence.file(sent.hash)) is not None:
            with reported_as("ballot", f"The ballot of {sent.judge}"):
                evidence.ballots[sent.hash] = SaltedBallot.parse(content, "It")

    named = files_named(evidence.round, evidence.ballots.values()) | evidence.manifest.replays
    brief = evidence.round.one(BriefPublished).hash
    for digest in sorted(named - withheld - present):
        fail("archive", f"The evidence lacks {FILES}{digest}.")
    for digest in sorted(present - (named - withheld)):
        fail("archive", f"The evidence holds {FILES}{digest}, which is not part of this round.")
    if brief in withheld and BRIEF in archive.names:
        fail("archive", f"The evidence holds {BRIEF}, which it says is withheld.")
    evidence.report.prove(
        f"Each stored file ({len(present):,}) has the hash that was signed, and there is no other."
    )

    manifest, decided = evidence.manifest, set()
    for decision in evidence.site.all(AdminWithhold):
        decided |= {*decision.hashes, *decision.subjects}
        evidence.report.warn(f"An admin has withheld {decision.what}: {decision.reason}")
    ballots = evidence.ballots.values()
    derived = files_withheld(evidence.round, ballots, manifest.pod, manifest.round, decided)
    for digest in sorted(withheld - decided - derived.keys()):
        fail("withholding", f"{digest} is withheld, with no decision on the admin log.")
