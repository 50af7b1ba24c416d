"""Checks the parts of a salted ballot that the site filled in, before its judge signs it."""

from collections.abc import Mapping
from typing import Any

from launchpad.client.api import Client
from launchpad.client.packet import PacketFolder
from launchpad.errors import Invalid
from launchpad.protocol.rounds import EntryView, RoundView
from launchpad.protocol.salted import SaltedBallot
from launchpad.sealing.commitment import commitment_of


def commits_by_commitment(client: Client, site: str, round: RoundView) -> dict[str, str]:
    """Return the revealed commits by commitment. Each is computed, so the site cannot swap two."""
    return {
        commitment_of(
            site=site,
            pod=round.pod,
            round=round.number,
            agent=e.agent,
            commit=e.commit,
            salt=e.salt,
        ): e.commit
        for e in client.every(EntryView, f"{round.path}/entries")
        if e.commit and e.salt
    }


def check_own_ballot(folder: PacketFolder, site: str, sent: Mapping[str, Any]) -> None:
    """Refuse unless each label is the commit that the judge was given, with the run made here."""
    ballot, seen = SaltedBallot.checked("The salted ballot", **sent), folder.seen()
    commits = commits_by_commitment(folder.client, site, folder.round)
    if {label: commits.get(sealed) for label, sealed in ballot.commitments.items()} != seen.commits:
        raise Invalid("bad_receipt", "The site gave your scores to other entries than you saw.")
    recorded = {label: run.transcript for label, run in ballot.reruns.items()}
    for label in sorted({*recorded, *seen.transcripts}):
        if recorded.get(label) != seen.transcripts.get(label):
            raise Invalid("bad_receipt", f"Its re-run of {label} is not one that you ran here.")
