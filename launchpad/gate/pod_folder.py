"""Reads the checks in a folder on disk, without git and without running them."""

from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from launchpad.errors import Invalid
from launchpad.gate.checks import (
    CHECKS_FOLDER,
    Check,
    check_path,
    parse_check,
    passing_path,
    round_of,
)


@dataclass
class FolderReading:
    rounds: list[int] = field(default_factory=list)  # Those whose check.json is sound.
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def rounds_in(folder: Path) -> list[int]:
    """Return the numbers of the rounds that have a check.json, valid or not."""
    paths = (folder / CHECKS_FOLDER).glob("*/check.json")
    return sorted(filter(None, (round_of(path.relative_to(folder).as_posix()) for path in paths)))


def read_checks_folder(folder: Path, declared: Collection[int]) -> FolderReading:
    reading = FolderReading()
    found = set()
    for file in sorted((folder / CHECKS_FOLDER).glob("*/check.json")):
        path = file.relative_to(folder).as_posix()
        if (round := round_of(path)) is None:
            reading.notes.append(f"{path} never runs: its folder is not named like round-1.")
            continue
        found.add(round)
        try:
            read_check_in(folder, round)
            reading.rounds.append(round)
        except Invalid as refusal:
            reading.problems.append(refusal.with_remedy)
    for round in sorted(set(declared) - found):
        # Round 1's may have been removed since, as when it had no winner.
        findings = reading.problems if round == 1 and not found else reading.notes
        findings.append(f"{check_path(round)} is missing. Round {round} cannot open without it.")
    for round in sorted(found - set(declared)):
        reading.notes.append(f"Round {round} has checks, but the pod file has no such round.")
    reading.rounds.sort()
    return reading


def read_check_in(folder: Path, round: int) -> Check:
    passing = folder / passing_path(round)
    content = (folder / check_path(round)).read_bytes()
    return parse_check(content, round, passing.read_bytes() if passing.is_file() else None)
