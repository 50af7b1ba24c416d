"""The results of a suite's tests, in one form for every framework."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from launchpad import limits
from launchpad.gate.reports import storable
from launchpad.gate.suite.spec import Framework

# From best to worst. Where two tests share a name, the worse status counts.
Status = Literal["skipped", "passed", "xfailed", "failed"]
STATUSES: tuple[Status, ...] = get_args(Status)
ANY_FILE = ""  # In place of a file, where the framework names none.
PLANTED_NAME = r"t[0-9a-f]{16}"


class Result(NamedTuple):
    file: str  # Or, in Go, the package's folder.
    status: Status


@dataclass
class Results:
    tests: dict[str, Result] = field(default_factory=dict)
    unloaded: set[str] = field(default_factory=set)  # Files with tests that never got to run.
    frameworks: set[Framework] = field(default_factory=set)
    crashed: bool = False  # The framework failed in a way that no test's result shows.
    ava_names: set[str] = field(default_factory=set)  # Of the files that ran, if several did.

    def add(self, name: str, file: str, status: Status) -> None:
        name = storable(name)[: limits.TEST_NAME_CHARACTERS]
        known = self.tests.get(name)
        if not known or STATUSES.index(status) > STATUSES.index(known.status):
            self.tests[name] = Result(storable(file), status)

    def update(self, other: "Results") -> None:
        for name, result in other.tests.items():
            self.add(name, *result)
        self.unloaded |= other.unloaded
        self.frameworks |= other.frameworks


def file_of(name: str) -> str:
    """Return the file that a test's name starts with."""
    return re.split("::|: ", name, maxsplit=1)[0]
