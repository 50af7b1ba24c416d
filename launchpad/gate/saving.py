"""Writes what a run keeps beside its transcript into a folder, for a person to look at."""

from pathlib import Path

from launchpad.gate.run import GateRun


def save_logs(run: GateRun, folder: Path) -> None:
    """Save each check's log as round-N.log, and its artifacts under round-N/."""
    logs = {f"round-{log.round}.log": log.text.encode() for log in run.logs}
    for path, content in (logs | run.artifacts).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
