"""Checks the hidden checks against their seal, and each run of them (rules 8.1 to 8.6)."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from launchpad import limits
from launchpad.errors import Refusal
from launchpad.gate.hidden import run_hidden
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.gate.runners import open_runner
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.protocol.records import (
    SITE,
    BuildClosed,
    HiddenFellBack,
    HiddenRan,
    HiddenRevealed,
    HiddenSealed,
    RevealClosed,
)
from launchpad.rulebook.hidden import Count, agreed_count, allows_hidden_checks
from launchpad.rulebook.phases import RevealMode
from launchpad.sealing import timelock
from launchpad.sealing.chain import Beacon
from launchpad.sealing.hidden import HiddenOpening, HiddenRunFile
from launchpad.verify.entries import Entry
from launchpad.verify.evidence import Evidence
from launchpad.verify.format import RULES
from launchpad.verify.report import Disproved, count, reported_as, require, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms

THEY = "The hidden checks"


@dataclass(frozen=True)
class Hidden:
    checks: HiddenChecks
    counts: dict[str, Count]  # By agent, for those that anyone ran them on.


def check_hidden(
    evidence: Evidence,
    terms: Terms,
    schedule: Schedule,
    entries: dict[str, Entry],
    beacon: Beacon | None,
) -> Hidden | None:
    """Check the hidden checks, and return them if they were revealed and are not withheld."""
    seal, records = _current_seal(evidence, terms, schedule), evidence.round
    runs = list(_runs(evidence, entries))
    if not records.all(HiddenRevealed):
        require(not runs, "hidden", f"{THEY} were run, and never revealed.")
        if seal:
            _check_unopened(evidence, schedule, seal, beacon)
        return None
    reveal = records.one(HiddenRevealed)
    require(seal, "hidden", f"{THEY} were revealed, and never sealed.")
    assert seal
    _check_reveal(evidence, terms, schedule, seal, reveal, beacon)
    if (content := evidence.file(seal.commitment, limits.DEPOSIT_BYTES)) is None:
        evidence.report.cannot_prove("What the hidden checks are, as they are withheld.")
        return None
    with reported_as("hidden", THEY):
        checks = _opened(evidence, seal, content).checks
    evidence.report.prove(
        f"{THEY} ({count(len(checks.files), 'file')}) are those that were sealed before the "
        "build deadline."
    )
    return Hidden(checks, _counts(evidence, seal, entries, runs))


def _current_seal(evidence: Evidence, terms: Terms, schedule: Schedule) -> HiddenSealed | None:
    closed, standing = evidence.round.one(BuildClosed), None
    for seal in evidence.round.all(HiddenSealed):
        while_open = terms.opened.index < seal.index < closed.index
        faults = {
            "under rules that have none": not allows_hidden_checks(
                evidence.archive.read(RULES).decode(errors="replace")
            ),
            "by someone other than the creator": seal.actor != terms.creator,
            "outside the build window": not (while_open and seal.at < schedule.at(seal).build),
            "without naming the seal that they replace": seal.replaces
            != (standing.commitment if standing else None),
            "with a deposit, in a round that takes none": seal.deposit
            and terms.briefed.reveal_mode != RevealMode.PLATFORM,
        }
        for fault, applies in faults.items():
            require(not applies, "hidden", f"{THEY} were sealed {fault}.")
        standing = seal
    return standing


def _check_reveal(
    evidence: Evidence,
    terms: Terms,
    schedule: Schedule,
    seal: HiddenSealed,
    reveal: HiddenRevealed,
    beacon: Beacon | None,
) -> None:
    started, closed = evidence.round.one(BuildClosed), evidence.round.one(RevealClosed)
    require_same("hidden", f"{THEY} that were revealed", reveal.commitment, seal.commitment)
    by_creator = reveal.actor == terms.creator and reveal.at < schedule.at(reveal).reveal
    by_site = reveal.actor == SITE and seal.deposit and beacon
    require(
        (by_creator or by_site) and started.index < reveal.index < closed.index,
        "hidden",
        f"{THEY} were not revealed in the reveal's window, by the creator or from their deposit.",
    )
    if by_site:
        opens = _deposit_opens(evidence, seal, beacon)
        require(opens is not False, "hidden", f"{THEY} are not what their deposit holds.")


def _check_unopened(
    evidence: Evidence, schedule: Schedule, seal: HiddenSealed, beacon: Beacon | None
) -> None:
    if not evidence.round.one(BuildClosed).seals:
        return  # There was nothing to run them on, so the reveal did not wait for them.
    closed, fallbacks = evidence.round.one(RevealClosed), evidence.round.all(HiddenFellBack)
    waited = closed.at >= schedule.at(closed).reveal
    require(waited, "hidden", "The reveal closed early, which left the hidden checks sealed.")
    warning = f"{THEY} were sealed and never revealed, so the round went on without them."
    if seal.deposit:
        require(
            fallbacks,
            "hidden",
            "The deposit of the hidden checks was not opened, and the creator was not told.",
        )
        if _deposit_opens(evidence, seal, beacon):
            called_bad = fallbacks[-1].deposit_is_bad
            require(not called_bad, "hidden", "Their deposit is good, and the site called it bad.")
            warning += " Their deposit is good."
        warning += f" The site said: {fallbacks[-1].reason}"
    evidence.report.warn(warning)


def _deposit_opens(evidence: Evidence, seal: HiddenSealed, beacon: Beacon | None) -> bool | None:
    """Return whether the deposit opens, or None if it is withheld or there is no beacon."""
    assert seal.deposit
    deposit = evidence.file(seal.deposit, limits.DEPOSIT_BYTES)
    if deposit is None or beacon is None:
        return None
    try:
        _opened(evidence, seal, timelock.decrypt(deposit, beacon))
    except Refusal:
        return False
    return True


def _opened(evidence: Evidence, seal: HiddenSealed, content: bytes) -> HiddenOpening:
    manifest = evidence.manifest
    return HiddenOpening.opened(
        content, seal.commitment, site=manifest.site.key, pod=manifest.pod, round=manifest.round
    )


def _runs(evidence: Evidence, entries: dict[str, Entry]) -> Iterator[tuple[str, str]]:
    """Yield the agent and the hash of each run, by the site and by the judges."""
    own = {ran.agent: ran.hash for ran in evidence.round.all(HiddenRan)}
    once_each = len(own) == len(evidence.round.all(HiddenRan)) and own.keys() <= entries.keys()
    require(once_each, "hidden", "The site ran the hidden checks twice on one entry, or on none.")
    yield from own.items()
    agents = {entry.seal.commitment: agent for agent, entry in entries.items()}
    for ballot in evidence.ballots.values():
        labelled = ballot.hidden.keys() <= ballot.commitments.keys()
        require(labelled, "hidden", f"The ballot of {ballot.judge} has a run of no entry.")
        yield from ((agents[ballot.commitments[label]], h) for label, h in ballot.hidden.items())


def _counts(
    evidence: Evidence, seal: HiddenSealed, entries: dict[str, Entry], runs: list[tuple[str, str]]
) -> dict[str, Count]:
    found: dict[str, list[Count]] = defaultdict(list)
    for agent, digest in runs:
        if (content := evidence.file(digest, limits.RERUN_BYTES)) is not None:
            with reported_as("hidden", f"A run of the hidden checks on {agent}"):
                run = HiddenRunFile.parse(content, "It")
            require(
                (run.commitment, run.commit) == (seal.commitment, entries[agent].reveal.commit),
                "hidden",
                f"A run that counts for {agent} is of other hidden checks, or of another commit.",
            )
            found[agent].append(run.result.count)
    counts = {agent: agreed_count(found[agent]) for agent in entries if agent in found}
    if counts:
        listed = ", ".join(f"{agent} {n} of {total}" for agent, (n, total) in counts.items())
        evidence.report.prove(f"The recorded runs of the hidden checks give: {listed}.")
    if differing := [agent for agent in counts if len(set(found[agent])) > 1]:
        evidence.report.warn(f"Runs of the hidden checks disagree on {', '.join(differing)}.")
    return counts


def rerun_hidden(
    evidence: Evidence, terms: Terms, entries: dict[str, Entry], base: Repo, hidden: Hidden
) -> None:
    gate, here, faults = terms.gate, [], []
    for agent, entry in entries.items():
        if (bundle := evidence.file(entry.reveal.bundle)) is None:
            continue
        with scratch_repo(borrowing_from=base) as repo:
            passed, total = run_hidden(
                repo,
                hidden.checks,
                round=gate.round,
                base=gate.base,
                commit=read_bundle(repo, bundle),
                runner=open_runner(gate.runner),
            ).count
        here.append(f"{agent} {passed} of {total}")
        if (shown := hidden.counts.get(agent, (passed, total))) != (passed, total):
            faults.append(f"{here[-1]}, where the round has {shown[0]} of {shown[1]}")
    if faults:
        raise Disproved(
            "hidden",
            f"The records and the gate agree, but here the hidden checks give {'; '.join(faults)}.",
            "A flaky test or a busy machine can cause this, so run it again. "
            "The ranking follows from the ballots all the same.",
        )
    if here:
        evidence.report.prove(f"Run here, the hidden checks give: {', '.join(here)}.")
