"""The `launchpad tally` command."""

from pathlib import Path
from typing import Annotated

import typer

from launchpad.cli.output import show, show_problem, wants_json
from launchpad.errors import Refusal
from launchpad.rulebook import tally as rulebook
from launchpad.rulebook.case import Case


def tally(files: Annotated[list[Path], typer.Argument(exists=True, dir_okay=False)]) -> int:
    """It prints one line of JSON for each file: its result, or why it was refused."""
    wants_json.set(True)
    refused = False
    for file in files:
        try:
            show(rulebook.tally(Case.parse(file.read_bytes(), str(file))).as_json())
        except Refusal as refusal:
            show_problem(refusal)
            refused = True
    return 1 if refused else 0
