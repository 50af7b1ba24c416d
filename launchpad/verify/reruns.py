"""Recomputes each re-run's outcome from its transcript (rules 4.6 and 4.13)."""

from launchpad import limits
from launchpad.gate.transcript import Transcript
from launchpad.protocol.records import (
    EntryRerun,
    EntryRevealed,
    JudgingHandedBack,
    JudgingOpened,
    RoundRanked,
    RunFacts,
)
from launchpad.protocol.salted import SaltedRunDetails
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.reruns import outcome_of
from launchpad.verify.entries import Entry
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import reported_as, require, require_same
from launchpad.verify.terms import Terms

MachineRuns = dict[str, dict[str, EntryRerun]]  # By source, then by agent.


def check_run(
    evidence: Evidence, terms: Terms, entry: EntryRevealed, run: RunFacts, by: str
) -> None:
    which = f"The re-run of {entry.agent} by {by}"
    outcome = Outcome.NO_RUN
    if run.transcript:
        if run.transcript == entry.transcript:
            passed = entry.claims_pass
        elif (content := evidence.file(run.transcript, limits.RERUN_BYTES)) is not None:
            with reported_as("rerun", which):
                transcript = Transcript.parse(content, "Its transcript")
                terms.gate.check_transcript(transcript, entry.commit, entry.tree, rule="4.6")
            passed = transcript.passed
        else:
            passed = run.outcome != Outcome.FAIL
            evidence.report.cannot_prove(f"{which}, whose transcript is withheld.")
        outcome = outcome_of(
            passed=passed, transcript_hash=run.transcript, attested_hash=entry.transcript
        )
    require_same("rerun", which, run.outcome, outcome)
    _check_details(evidence, run, f"re-run of {entry.agent} by {by}")


def reran_first(evidence: Evidence) -> bool:
    return any(opened.reran_first for opened in evidence.round.all(JudgingOpened))


def check_machine_reruns(
    evidence: Evidence, terms: Terms, entries: dict[str, Entry]
) -> MachineRuns:
    """Check the runs by Actions and the house, and return each source's first usable ones.

    Under "missed" are the records that Actions had no run."""
    runs: MachineRuns = {"actions": {}, "house": {}, "missed": {}}
    first, judging, ranked = reran_first(evidence), False, False
    for record in evidence.round.in_order(
        JudgingOpened, RoundRanked, JudgingHandedBack, EntryRerun
    ):
        if not isinstance(record, EntryRerun):
            judging, ranked = True, isinstance(record, RoundRanked)
            continue
        require(record.agent in entries, "rerun", f"{record.agent} was re-run, and has no entry.")
        check_run(evidence, terms, entries[record.agent].reveal, record, record.source)
        # Runs that come first are fixed a moment before judging opens, and no record marks it.
        if judging or not first:
            which = (
                f"Whether the re-run of {record.agent} by {record.source} came too late to count"
            )
            require_same("rerun", which, record.after_ranking, ranked or first)
        if not record.after_ranking and record.outcome != Outcome.NO_RUN:
            runs[record.source].setdefault(record.agent, record)
        elif not record.after_ranking and record.source == "actions":
            runs["missed"][record.agent] = record
    if number := len(evidence.round.all(EntryRerun)):
        evidence.report.prove(
            f"The outcome of each re-run by the house or by GitHub Actions ({number:,}) "
            "follows from its transcript."
        )
    return runs


def _check_details(evidence: Evidence, run: RunFacts, which: str) -> None:
    if run.details is None:
        return
    if (content := evidence.file(run.details, limits.RERUN_BYTES)) is None:
        evidence.report.cannot_prove(
            f"What the {which} named its artifacts, or why it did not run. That is withheld."
        )
        return
    with reported_as("rerun", f"The {which}"):
        details = SaltedRunDetails.parse(content, "Its file of details")
    recorded, named = sorted(run.artifacts.values()), sorted(details.artifacts.values())
    require_same("rerun", f"The artifacts of the {which}", recorded, named)
