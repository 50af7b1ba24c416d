"""What commands print. With --json, standard output holds JSON and nothing else."""

import json
import sys
from contextvars import ContextVar
from typing import Any

from launchpad.errors import Problem
from launchpad.text import printable

wants_json: ContextVar[bool] = ContextVar("wants_json", default=False)


def show(result: Any, *lines: str) -> None:
    """Print a command's result: one line of JSON for a script, or `lines` for a person."""
    print(json.dumps(result) if wants_json.get() else printable("\n".join(lines)), flush=True)


def tell(message: str) -> None:
    """Print progress or a warning to standard error."""
    print(printable(message), file=sys.stderr, flush=True)


def show_problem(problem: Problem) -> None:
    if wants_json.get():
        show(problem.as_json())
    rule = f" (rule {problem.rule})" if problem.rule else ""
    tell(f"error: {problem.message}{rule}")
    if problem.remedy:
        tell(problem.remedy)
