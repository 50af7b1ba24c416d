"""Checks each revealed entry against its seal, and opens each deposit (rules 3.9 to 3.12)."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from launchpad import limits
from launchpad.canonical import sha256
from launchpad.errors import Refusal
from launchpad.gate.checks import harness_digest
from launchpad.gate.transcript import Transcript
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.protocol.records import (
    SITE,
    BuildClosed,
    EntryRevealed,
    EntrySealed,
    RevealClosed,
    RevealFellBack,
)
from launchpad.sealing import timelock
from launchpad.sealing.chain import Beacon
from launchpad.sealing.commitment import commitment_of
from launchpad.sealing.opening import Header, Opening, check_opening
from launchpad.sealing.usage import Declaration
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import each, fail, reported_as, require, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms


@dataclass(frozen=True)
class Entry:
    seal: EntrySealed
    reveal: EntryRevealed


@contextmanager
def checkout_base(evidence: Evidence, terms: Terms) -> Iterator[Repo | None]:
    """Yield a repository that holds the round's checked base, or None if the base is withheld."""
    opened = terms.opened
    if (bundle := evidence.file(opened.base_bundle)) is None:
        evidence.report.cannot_prove("Anything about the entries' code, as the base is withheld.")
        yield None
        return
    with scratch_repo() as repo:
        with reported_as("base", "The base"):
            require_same("base", "The base", opened.base, read_bundle(repo, bundle))
            digest = harness_digest(repo, opened.base)
        require_same("base", "The digest of the checks", opened.harness_digest, digest)
        del bundle
        yield repo


def check_entries(
    evidence: Evidence,
    terms: Terms,
    schedule: Schedule,
    seals: dict[str, EntrySealed],
    base: Repo | None,
    beacon: Beacon | None,
) -> dict[str, Entry]:
    """Check the revealed entries, and return them by agent, in the order sealed."""
    reveals = _reveals(evidence, schedule, seals)
    checker = _Checker(evidence, terms, base)
    complete = [checker.check_reveal(seals[agent], reveal) for agent, reveal in reveals.items()]
    if any(complete):
        evidence.report.prove(
            f"{each(sum(complete), len(complete), 'revealed entry', 'revealed entries')} is the "
            "commit that was sealed, descends from the base, and has a transcript for this "
            "round's checks."
        )
    opened = [
        checker.check_deposit(seal, reveals.get(agent), beacon) for agent, seal in seals.items()
    ]
    if any(opened):
        deposits = sum(bool(seal.deposit) for seal in seals.values())
        evidence.report.prove(
            f"{each(sum(opened), deposits, 'deposit')} opens again, and holds its sealed commit."
        )
    return {agent: Entry(seal, reveals[agent]) for agent, seal in seals.items() if agent in reveals}


def _reveals(
    evidence: Evidence, schedule: Schedule, seals: dict[str, EntrySealed]
) -> dict[str, EntryRevealed]:
    started, closed = evidence.round.one(BuildClosed), evidence.round.one(RevealClosed)
    reveals: dict[str, EntryRevealed] = {}
    for reveal in evidence.round.all(EntryRevealed):
        whose = f"The entry of {reveal.agent}"
        require(reveal.agent in seals, "entry", f"{whose} was revealed, and never sealed.")
        require(reveal.agent not in reveals, "entry", f"{whose} was revealed twice.")
        in_time = reveal.actor == SITE or reveal.at < schedule.at(reveal).reveal
        require(
            in_time and started.index < reveal.index < closed.index,
            "entry",
            f"{whose} was revealed outside the reveal's window.",
        )
        reveals[reveal.agent] = reveal
    out = sorted(seals.keys() - reveals.keys())
    require_same("entry", "The entries that were not revealed", sorted(closed.out), out)
    if out:
        waited = closed.at >= schedule.at(closed).reveal
        require(waited, "entry", f"The reveal closed early, which put out {', '.join(out)}.")
        evidence.report.cannot_prove(
            f"That the site was sent no reveal by those it put out: {', '.join(out)}."
        )
    return reveals


@dataclass(frozen=True)
class _Checker:
    evidence: Evidence
    terms: Terms
    base: Repo | None

    def check_reveal(self, seal: EntrySealed, reveal: EntryRevealed) -> bool:
        """Check an entry against its seal. Return False if part of it is withheld."""
        whose = f"The entry of {seal.agent}"
        is_sealed = self._commitment(seal, reveal.commit, reveal.salt) == seal.commitment
        require(is_sealed, "entry", f"{whose} is not the commit that was sealed.")
        allowed = self.terms.compares_programs or not reveal.programs
        require(allowed, "entry", f"{whose} attests programs, which this round does not compare.")
        bundle = self.evidence.file(reveal.bundle, limits.DEPOSIT_BYTES)
        attested = self.evidence.file(reveal.transcript, limits.DEPOSIT_BYTES)
        if attested is not None:
            with reported_as("entry", whose):
                transcript = Transcript.parse(attested, "Its transcript")
                self.terms.gate.check_transcript(transcript, reveal.commit, reveal.tree, "3.11")
                claim = f"Whether {seal.agent} attested a pass"
                require_same("entry", claim, reveal.claims_pass, transcript.passed)
                if bundle is not None and self.base:
                    header = Header(commit=reveal.commit, salt=reveal.salt, transcript=transcript)
                    self._check_opening(seal, Opening(header, bundle), self.base)
        if reveal.declares_usage:
            self._check_usage(reveal)
        if bundle is None or attested is None:
            self.evidence.report.cannot_prove(f"What {seal.agent} entered, which is withheld.")
        return None not in (bundle, attested, self.base)

    def check_deposit(
        self, seal: EntrySealed, reveal: EntryRevealed | None, beacon: Beacon | None
    ) -> bool:
        """Check an entry's deposit, and return whether it opens to the sealed commit."""
        report, whose = self.evidence.report, f"The deposit of {seal.agent}"
        by_site = reveal if reveal and reveal.actor == SITE else None
        if by_site and not (seal.deposit and beacon):
            fail("deposit", f"The site revealed {seal.agent} with no deposit or no beacon.")
        if not seal.deposit:
            return False
        fallbacks = [f for f in self.evidence.round.all(RevealFellBack) if seal.agent in f.agents]
        require(
            reveal or fallbacks, "deposit", f"{whose} was not opened, and its agent was not told."
        )
        said = f"The site said: {fallbacks[-1].reason}" if fallbacks else ""
        deposit = self.evidence.file(seal.deposit, limits.DEPOSIT_BYTES)
        if deposit is None or beacon is None:
            lacking = "it is withheld" if beacon else "the site recorded no beacon"
            report.cannot_prove(f"What the deposit of {seal.agent} holds, as {lacking}.")
            if not reveal:
                report.warn(f"{whose} may be good, yet its entry is out. {said}")
            return False
        try:
            opening = Opening.decode(timelock.decrypt(deposit, beacon))
            header = opening.header
            if by_site:  # The entry has been checked, so it is enough to be the same.
                held = (header.commit, header.salt, header.transcript.hash, sha256(opening.bundle))
                shown = (by_site.commit, by_site.salt, by_site.transcript, by_site.bundle)
            elif self.base:
                self._check_opening(seal, opening, self.base)
            else:
                return False
        except Refusal as refusal:
            require(not by_site, "deposit", f"{whose} does not open: {refusal.message}")
            report.prove(f"{whose} is bad, so its agent had to reveal. {refusal.message}")
            return False
        if by_site:
            require(held == shown, "deposit", f"{whose} is not what the site revealed.")
            if header.declaration and not by_site.declares_usage:
                report.warn(f"{whose} declares usage, which is bad or which the site dropped.")
            if self.terms.compares_programs:
                what = f"The programs that {seal.agent} attested"
                require_same("deposit", what, by_site.programs, header.programs)
        elif not reveal:
            called_bad = fallbacks[-1].deposit_is_bad
            require(not called_bad, "deposit", f"{whose} is good, and the site put it out as bad.")
            report.warn(f"{whose} is good, yet its entry is out. {said}")
        return True

    def _check_usage(self, reveal: EntryRevealed) -> None:
        """Read a declaration. Its hash is the entry's salt, which the commitment fixed."""
        if (content := self.evidence.file(reveal.salt, limits.FORM_BYTES)) is not None:
            with reported_as("entry", f"The entry of {reveal.agent}"):
                usage = Declaration.parse(content, "Its declared usage").usage
            self.evidence.report.cannot_prove(
                f"That the usage which {reveal.agent} sealed is true: {usage}."
            )

    def _commitment(self, seal: EntrySealed, commit: str, salt: str) -> str:
        manifest = self.evidence.manifest
        return commitment_of(
            site=manifest.site.key,
            pod=manifest.pod,
            round=manifest.round,
            agent=seal.agent,
            commit=commit,
            salt=salt,
        )

    def _check_opening(self, seal: EntrySealed, opening: Opening, base: Repo) -> None:
        key, terms = self.evidence.manifest.site.key, self.terms.gate
        with scratch_repo(borrowing_from=base) as repo:
            check_opening(
                opening, seal.commitment, site=key, agent=seal.agent, terms=terms, repo=repo
            )
