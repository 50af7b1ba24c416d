"""Fetching a round's revealed hidden checks, and writing their files."""

from pathlib import Path

from launchpad.client.api import Client
from launchpad.errors import Invalid, Refusal
from launchpad.gate.hidden_checks import HiddenChecks
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook import refusals
from launchpad.sealing.hidden import HiddenOpening


def are_revealed(round: RoundView) -> bool:
    return bool(round.hidden and round.hidden.state == "revealed")


def fetch_hidden(client: Client, round: RoundView) -> HiddenChecks:
    """Fetch the hidden checks, and refuse them unless they match the round's commitment."""
    if round.hidden is None:
        raise refusals.no_hidden_checks(f"{round.pod}/{round.number}")
    if not are_revealed(round):
        raise Refusal(
            "not_revealed",
            round.hidden.summary,
            remedy="Only hidden checks that are revealed can be fetched.",
            rule="8.3",
        )
    return HiddenOpening.opened(
        client.fetch("GET", f"{round.path}/hidden"),
        round.hidden.commitment,
        site=client.site().key,
        pod=round.pod,
        round=round.number,
    ).checks


def write_hidden(checks: HiddenChecks, folder: Path) -> None:
    """Write the files, unless a path leads through a link, which a merged entry may have left."""
    root = folder.resolve()
    for path in checks.files:
        if (root / path).resolve() != root / path:
            raise Invalid(
                "unsafe_path", f"{folder / path} is behind a link.", remedy="Remove the link."
            )
    for path, file in checks.files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(file.content)
        (root / path).chmod(0o755 if file.executable else 0o644)
