"""Checks the round's drand chain, and the beacon that opens its deposits."""

from launchpad.protocol.records import BeaconVerified, BuildClosed
from launchpad.sealing.chain import Beacon
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import reported_as, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms


def check_beacon(evidence: Evidence, terms: Terms, schedule: Schedule) -> Beacon | None:
    """Return the verified beacon, or None if the site never needed one or never got one."""
    chain, report = evidence.manifest.drand_chain, evidence.report
    require_same("beacon", "The drand chain", terms.opened.drand_chain, chain.hash)
    if not report.quicknet:
        report.warn(
            f"The beacon is not drand quicknet, but {chain.beacon_id!r} ({chain.hash[:16]}), as on "
            "a demo. Whoever holds its key could read deposits early, and foresee a draw."
        )
    if not evidence.round.all(BeaconVerified):
        return None
    stated = evidence.round.one(BeaconVerified)
    due = chain.first_round_not_before(schedule.at(evidence.round.one(BuildClosed)).build)
    require_same("beacon", "The drand round of the build deadline", stated.drand_round, due)
    with reported_as("beacon", "The beacon"):
        beacon = chain.verify(due, bytes.fromhex(stated.signature))
    name = "drand quicknet" if report.quicknet else "the site's own chain"
    report.prove(
        f"The beacon is the signature of round {due} of {name}, "
        "the first that was due from the build deadline on."
    )
    return beacon
