"""The evidence format, shared by its writer and the verifier. docs/formats.md describes it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from launchpad import limits
from launchpad.canonical import canonical_json
from launchpad.documents import LEFT_OUT_IF_EMPTY, Document, Sha256
from launchpad.gate.transcript import RoundNumber
from launchpad.names import Name
from launchpad.protocol import subjects
from launchpad.protocol.records import (
    BallotSent,
    EntryRerun,
    EntryRevealed,
    EntrySealed,
    HiddenRan,
    HiddenRevealed,
    HiddenSealed,
    RoundOpened,
    RoundSettled,
    RunFacts,
)
from launchpad.protocol.replays import LeagueEvidence
from launchpad.protocol.salted import SaltedBallot
from launchpad.sealing.chain import DrandChain
from launchpad.verify.records import Records

MANIFEST = "manifest.json"
TERMS = "terms.json"
JUDGE_SETUP = "judge-setup.json"
TALLY = "tally.json"
BRIEF = "brief.json"
RULES = "rules.md"
LEDGER = "ledger.jsonl"
SITE_LEDGER = "site-ledger.jsonl"
README = "README.txt"
FILES = "files/"

LINE_BYTES = 8 * limits.MIB
LARGEST = {
    MANIFEST: 4 * limits.MIB,
    TERMS: limits.MIB,
    JUDGE_SETUP: 4 * limits.MIB,
    TALLY: 64 * limits.MIB,
    BRIEF: 8 * limits.MIB,
    RULES: limits.MIB,
    README: limits.MIB,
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
    drand_chain: DrandChain
    head: Head
    site_records: list[Sha256]
    withheld: list[Sha256]
    league: Annotated[LeagueEvidence | None, LEFT_OUT_IF_EMPTY] = None
    signature: str = ""

    @property
    def replays(self) -> set[str]:
        return set(self.league.replays) if self.league else set()

    def signed_bytes(self) -> bytes:
        return canonical_json(self.model_dump(mode="json", exclude={"signature"}))


def ledger_line(body: bytes, digest: str, signature: str) -> bytes:
    """Return a receipt as one line of canonical JSON. `body` is canonical already."""
    return b'{"hash":"%s","record":%s,"signature":"%s"}\n' % (
        digest.encode(),
        body,
        signature.encode(),
    )


def files_named(records: Records, ballots: Iterable[SaltedBallot]) -> set[str]:
    return {digest for digest, _ in _files(records, ballots, "", 0) if digest}


def files_withheld(
    records: Records, ballots: Iterable[SaltedBallot], pod: str, number: int, withheld: set[str]
) -> dict[str, set[str]]:
    """Return each file that these subjects withhold, with the ones that do.

    A file that is also part of something shown, such as another entry's identical log, stays.
    """
    found: dict[str, set[str]] = defaultdict(set)
    shown = set()
    for digest, part_of in _files(records, ballots, pod, number):
        if digest and (reasons := withheld & {digest, *part_of}):
            found[digest] |= reasons
        else:
            shown.add(digest)
    return {digest: reasons for digest, reasons in found.items() if digest not in shown}


def _files(
    records: Records, ballots: Iterable[SaltedBallot], pod: str, number: int
) -> Iterator[tuple[str | None, list[str | None]]]:
    """Yield each use of a file, with the subjects that it is part of.

    A seal that was replaced is left out: its agent has taken that deposit back.
    """
    round, seals = f"{pod}/{number}", {seal.agent: seal for seal in records.all(EntrySealed)}
    entries: dict[str, list[str | None]] = defaultdict(list)
    yield records.one(RoundOpened).base_bundle, [*subjects.merged(pod, before=number)]
    for reveal in records.all(EntryRevealed):
        entries[reveal.agent].append(reveal.bundle)
    for agent, seal in seals.items():
        entries[agent] += [subjects.entry(round, agent), seal.deposit]
        yield seal.deposit, entries[agent]
    for reveal in records.all(EntryRevealed):
        yield from (
            (digest, entries[reveal.agent]) for digest in (reveal.bundle, reveal.transcript)
        )
        if reveal.declares_usage:
            yield reveal.salt, entries[reveal.agent]

    checks: list[str | None] = [subjects.hidden_checks(round)]
    for hidden in records.all(HiddenSealed)[-1:]:
        checks.append(hidden.commitment)
        yield hidden.deposit, checks
    yield from ((opened.commitment, checks) for opened in records.all(HiddenRevealed))
    yield from ((ran.hash, checks + entries[ran.agent]) for ran in records.all(HiddenRan))

    yield from ((sent.hash, []) for sent in records.all(BallotSent))
    for settled in records.all(RoundSettled):
        for agent, digest in settled.reason_files.items():
            yield digest, [subjects.pick_reason(round, agent)]
    runs: list[tuple[RunFacts, str]] = [(run, run.agent) for run in records.all(EntryRerun)]
    # Only a revealed entry is judged, and a sealed one may have copied its commitment.
    sealed_by = {
        seals[r.agent].commitment: r.agent for r in records.all(EntryRevealed) if r.agent in seals
    }
    for ballot in ballots:
        agents = {label: sealed_by.get(sealed, "") for label, sealed in ballot.commitments.items()}
        runs += [(run, agents.get(label, "")) for label, run in ballot.reruns.items()]
        for label, digest in ballot.hidden.items():
            yield digest, checks + entries[agents.get(label, "")]
    for run, agent in runs:
        for file in (run.transcript, run.logs, run.details, *run.artifacts.values()):
            yield file, entries[agent]
