"""Runs the round's gates on this machine, and compares them with the recorded result."""

from launchpad.gate.programs import programs_here
from launchpad.gate.run import run_gate
from launchpad.gate.runners import open_runner
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.reruns import is_excused, outcome_of
from launchpad.verify.entries import Entry
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import Disproved, count
from launchpad.verify.terms import Terms


def rerun_gates(
    evidence: Evidence, terms: Terms, entries: dict[str, Entry], base: Repo | None, passed: set[str]
) -> None:
    gate, ran, faults = terms.gate, 0, []
    for agent, entry in entries.items():
        reveal = entry.reveal
        if base is None or (bundle := evidence.file(reveal.bundle)) is None:
            evidence.report.cannot_prove(f"How {agent} does in the gate, as its code is withheld.")
            continue
        with scratch_repo(borrowing_from=base) as repo:
            transcript = run_gate(
                repo,
                project=gate.pod,
                round=gate.round,
                base=gate.base,
                commit=read_bundle(repo, bundle),
                runner=open_runner(gate.runner),
            ).transcript
            here = {}
            if reveal.programs:
                here = programs_here(repo, round=gate.round, base=gate.base, commit=reveal.commit)
        outcome = outcome_of(
            passed=transcript.passed,
            transcript_hash=transcript.hash,
            attested_hash=reveal.transcript,
        )
        if agent in passed and is_excused(outcome, reveal.programs, here):
            lacked = sorted(reveal.programs.items() - here.items())
            evidence.report.warn(
                f"{agent} fails the gate here, which proves nothing: this machine lacks what it "
                f"attested with ({', '.join(map(' '.join, lacked))})."
            )
            continue
        ran += 1
        if (outcome == Outcome.PASS) != (agent in passed):
            counted = "passed" if agent in passed else "did not pass"
            faults.append(f"{agent} {counted} in the round, and its re-run here is {outcome}")
    if faults:
        raise Disproved(
            "gate",
            f"The records all agree, but the gate does not: {'; '.join(faults)}.",
            "A flaky check or a busy machine can cause this, so run it again. "
            "If it stays, ask an admin for a house re-run.",
        )
    if ran:
        evidence.report.prove(
            f"Run here, the gate agrees with the result on {count(ran, 'entry', 'entries')}."
        )
