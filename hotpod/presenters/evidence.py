"""A settled round's evidence, as one zip file. docs/formats.md describes it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO
from zipfile import ZipFile, ZipInfo

from django.conf import settings
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string

from hotpod.presenters.site import absolute
from hotpod.wheel import INSTALLED, install_line
from launchpad.canonical import canonical_json, hash_json, sha256
from launchpad.disk import require_room
from launchpad.protocol.admin_records import AdminBreakTie
from launchpad.protocol.receipts import LedgerRecord
from launchpad.protocol.records import (
    SITE,
    AgentRegistered,
    BallotSent,
    BriefPublished,
    EntrySealed,
    JudgeSeated,
    ReplayPlayed,
    RoundSettled,
    RulesPublished,
    SiteCreated,
)
from launchpad.protocol.salted import SaltedBallot
from launchpad.protocol.signatures import ActSigned
from launchpad.rulebook.phases import Phase
from launchpad.verify import format as members
from launchpad.verify.format import (
    Head,
    Manifest,
    Site,
    files_named,
    files_withheld,
    ledger_line,
)
from launchpad.verify.records import Records
from ledger import store
from ledger.cache import cached
from ledger.models import Record, Withheld
from ledger.signing import sign, site_key
from ledger.signing_keys import key_records
from points.settlement import ranked_case
from replays.league_views import league_evidence
from rounds.briefs import brief_document
from rounds.locking import require_phase
from rounds.models import Round


@dataclass(frozen=True)
class EvidenceFile:
    """What goes into the zip file. The same records give the same bytes."""

    comment: bytes
    texts: dict[str, bytes]
    ledger: QuerySet[Record]
    site_ledger: list[Record]
    files: list[str]

    @cached_property
    def version(self) -> str:
        """A hash of all of it. The manifest, among the texts, has the hashes of both ledgers."""
        texts = {name: sha256(text) for name, text in self.texts.items()}
        return hash_json([sha256(self.comment), texts, self.files])

    def write(self, target: IO[bytes]) -> None:
        """Write the zip file, one stored file at a time."""
        with ZipFile(target, "w") as archive:
            archive.comment = self.comment
            for name, text in self.texts.items():
                _add(archive, name, [text])
            _add(archive, members.LEDGER, _lines(self.ledger.iterator()))
            _add(archive, members.SITE_LEDGER, _lines(self.site_ledger))
            for digest in self.files:
                _add(archive, members.FILES + digest, [store.get(digest)])

    def open(self) -> IO[bytes]:
        """Open the zip file, which a machine writes once for each version."""
        with cached(f"evidence-{self.version}", self._write_in) as folder:
            return (folder / "evidence.zip").open("rb")

    def _write_in(self, folder: Path) -> None:
        require_room(sum(map(store.size, self.files)), folder)
        with (folder / "evidence.zip").open("wb") as target:
            self.write(target)


def write_evidence(round: Round, target: IO[bytes], *, readme: bool = False) -> None:
    evidence_of(round, readme=readme).write(target)


def evidence_of(round: Round, *, readme: bool = False) -> EvidenceFile:
    """Return the round's evidence as it now is, without what is withheld."""
    require_phase(round, Phase.SETTLED, to="have evidence", rule="7.2")
    brief, chain = round.brief, Record.objects.filter(chain=round.pod.chain_name)
    assert brief.rules
    # All else is read from these, so a record that comes meanwhile is left out entirely.
    own = list(_records_of(round, chain))
    records, head = Records(own), chain.get(index=own[-1].index)
    decisions = dict(Withheld.objects.values_list("subject", "decision"))
    shown = {sent.hash for sent in records.all(BallotSent)} - decisions.keys()
    ballots = [SaltedBallot.parse(store.get(digest), "A ballot") for digest in shown]
    files = files_named(records, ballots)
    reasons = files_withheld(records, ballots, round.pod.slug, round.number, set(decisions))
    if brief.hash in decisions:
        reasons[brief.hash] = {brief.hash}
    withheld = set(reasons)
    cited = {decisions[subject] for subjects in reasons.values() for subject in subjects}
    cited |= {key.index for key in key_records({each.actor for each in records.all(ActSigned)})}
    league = league_evidence(round)
    of_site = list(_site_records(round, records, cited, league.replays if league else []))

    manifest = Manifest(
        site=Site(url=settings.SITE_URL, key=site_key()),
        pod=round.pod.slug,
        round=round.number,
        drand_chain=round.drand,
        head=Head(index=head.index, hash=head.hash),
        site_records=[record.hash for record in of_site],
        withheld=sorted(withheld),
        league=league,
    )
    settled = records.one(RoundSettled)
    documents = {
        members.MANIFEST: manifest.as_json() | {"signature": sign(manifest.signed_bytes())},
        members.TERMS: round.pod.frozen_terms,
        members.JUDGE_SETUP: brief.judge_setup,
        members.TALLY: ranked_case(round, settled.creators_order).as_json(),
    }
    if brief.hash not in withheld:
        documents[members.BRIEF] = brief_document(round)

    comment = _how_to_check(round)
    # Only when asked, as earlier verifiers refuse a member that they do not know.
    texts = {members.README: comment} if readme else {}
    texts |= {name: canonical_json(document) for name, document in documents.items()}
    texts[members.RULES] = brief.rules.text.encode()
    ledger = chain.filter(index__lte=head.index)
    return EvidenceFile(
        comment, texts, ledger, of_site, sorted((files | manifest.replays) - withheld)
    )


def _how_to_check(round: Round) -> bytes:
    url = absolute(round.get_absolute_url())
    context = {"round": round, "url": url, "install": install_line(), "command": INSTALLED}
    return render_to_string("round/evidence_readme.txt", context).encode()


def _add(archive: ZipFile, name: str, chunks: Iterable[bytes]) -> None:
    """Add a member uncompressed, so that no entry can make the file look like a zip bomb."""
    member = ZipInfo(name)  # Dated 1980.
    member.external_attr = 0o100644 << 16
    with archive.open(member, "w") as file:
        file.writelines(chunks)


def _lines(records: Iterable[Record]) -> Iterator[bytes]:
    return (ledger_line(r.body.encode(), r.hash, r.signature) for r in records)


def _records_of(round: Round, chain: QuerySet[Record]) -> Iterator[LedgerRecord]:
    for record in chain.filter(body__contains=f'"round":{round.number}').iterator():
        if record.receipt.record.data.get("round") == round.number:
            yield record.receipt.record


def _site_records(
    round: Round, records: Records, cited: set[int], replays: list[str]
) -> Iterator[Record]:
    """Yield the records of the site's chain that concern this round, or are `cited` by index."""
    agents = {seat.judge for seat in records.all(JudgeSeated)}
    agents |= {seal.agent for seal in records.all(EntrySealed)}
    wanted = {
        SiteCreated.kind: ("key", {site_key()}),
        RulesPublished.kind: ("hash", {records.one(BriefPublished).rules_hash}),
        AgentRegistered.kind: ("agent", agents),
        AdminBreakTie.kind: ("round", {str(round)}),
        ReplayPlayed.kind: ("replay", set(replays)),
    }
    candidates = Record.objects.filter(Q(kind__in=wanted) | Q(index__in=cited), chain=SITE)
    for record in candidates.iterator():
        if record.index in cited:
            yield record
            continue
        name, values = wanted[record.kind]
        if json.loads(record.body)["data"][name] in values:
            yield record
