"""Verifies a settled round's evidence offline. docs/trust.md says what that proves."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import IO

from launchpad.home.pins import Pin
from launchpad.home.signing import own_keys
from launchpad.verify.archive import open_archive
from launchpad.verify.ballots import check_ballots
from launchpad.verify.beacon import check_beacon
from launchpad.verify.entries import check_entries, checkout_base
from launchpad.verify.evidence import read_evidence
from launchpad.verify.gates import rerun_gates
from launchpad.verify.hidden import check_hidden, rerun_hidden
from launchpad.verify.league import check_league
from launchpad.verify.pins import check_pin
from launchpad.verify.receipts import check_receipts, read_receipts
from launchpad.verify.report import Disproved, Report
from launchpad.verify.reruns import check_machine_reruns
from launchpad.verify.result import check_result
from launchpad.verify.schedule import check_schedule
from launchpad.verify.seals import check_seals
from launchpad.verify.seats import check_seats
from launchpad.verify.signatures import check_signatures
from launchpad.verify.terms import check_terms

__all__ = ["Disproved", "Report", "verify_evidence"]


def verify_evidence(
    source: Path | str | IO[bytes],
    *,
    receipts: Sequence[Path] = (),
    pins: Sequence[Pin] = (),
    signers: Mapping[str, Collection[str]] | None = None,
    with_own_keys: bool = False,
    rerun: bool = False,
) -> Report:
    """Return a report on the evidence, or raise a Refusal that names the first false fact.

    `signers` has public keys that you got from their owners, as in `{"agent/NAME": [KEY]}`.
    `with_own_keys` adds those in LAUNCHPAD_HOME.
    """
    with open_archive(source) as archive:
        evidence = read_evidence(archive)
        held = read_receipts(evidence, receipts)
        check_receipts(evidence, held)
        check_pin(evidence, pins)
        own = own_keys(evidence.manifest.site.key) if with_own_keys else {}
        terms = check_terms(evidence)
        schedule = check_schedule(evidence, terms)
        seals = check_seals(evidence, terms, schedule)
        with checkout_base(evidence, terms) as base:
            beacon = check_beacon(evidence, terms, schedule)
            entries = check_entries(evidence, terms, schedule, seals, base, beacon)
            check_seats(evidence, terms, schedule, seals)
            runs = check_machine_reruns(evidence, terms, entries)
            case = check_ballots(evidence, terms, entries, runs, held)
            passed = check_result(evidence, terms, schedule, case)
            check_signatures(evidence, signers or {}, own, held)
            check_league(evidence, entries)
            hidden = check_hidden(evidence, terms, schedule, entries, beacon)
            if rerun:
                rerun_gates(evidence, terms, entries, base, passed)
                if hidden and base:
                    rerun_hidden(evidence, terms, entries, base, hidden)
            elif entries:
                what = "gates and the hidden checks" if hidden else "gates"
                evidence.report.cannot_prove(
                    f"That the {what} gave what the records say. --rerun runs them here."
                )
    return evidence.report
