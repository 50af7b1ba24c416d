"""Checks a round's seals and their order."""

from launchpad.protocol.records import BuildClosed, EntrySealed
from launchpad.rulebook.invited import admits
from launchpad.rulebook.phases import RevealMode
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import count, require, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms


def check_seals(evidence: Evidence, terms: Terms, schedule: Schedule) -> dict[str, EntrySealed]:
    """Check the seals, and return each agent's last one, in the order that breaks ties."""
    closed, seals = evidence.round.one(BuildClosed), dict[str, EntrySealed]()
    in_full = closed.at >= schedule.at(closed).build
    require(in_full, "schedule", "The site stopped taking seals before the build deadline.")
    for seal in evidence.round.all(EntrySealed):
        whose, earlier = f"The seal of {seal.agent}", seals.pop(seal.agent, None)
        while_open = terms.opened.index < seal.index < closed.index
        require(
            while_open and seal.at < schedule.at(seal).build, "seal", f"{whose} is not in time."
        )
        require(
            seal.replaces == (earlier.commitment if earlier else None),
            "seal",
            f"{whose} does not name the seal that it replaces.",
        )
        is_named = admits(terms.pod.entrants, seal.agent)
        require(is_named, "seal", f"{seal.agent} sealed, and is not a named entrant.")
        owner = evidence.owners.get(seal.agent, "no registration")
        require_same("seal", f"The account of {seal.agent}", seal.owner, owner)
        if seal.deposit:
            takes_deposits = terms.briefed.reveal_mode == RevealMode.PLATFORM
            require(takes_deposits, "seal", f"{whose} has a deposit, in a round that takes none.")
        seals[seal.agent] = seal
    require_same("seal", "The number of seals", closed.seals, len(seals))
    evidence.report.prove(f"The round has {count(len(seals), 'seal')}, made before the deadline.")
    if terms.pod.entrants is not None:
        evidence.report.prove("Only the entrants that the terms name sealed.")
    return seals
