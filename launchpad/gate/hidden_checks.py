"""A round's hidden checks, and the result of a run of them (rules 8.1 and 8.5)."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Self

from pydantic import ConfigDict, Field, StrictBool, StringConstraints, model_validator

from launchpad import limits
from launchpad.documents import Document
from launchpad.gate.checks import CHECKS_FOLDER
from launchpad.gate.logs import REASONS, CheckLog
from launchpad.gate.transcript import WITHOUT_NUL, Name, TestResult

LOG_CHARACTERS = 40_000


class HiddenFile(Document):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    content: bytes
    executable: StrictBool = False


class HiddenChecks(Document):
    """Files to lay over the base, and the tests that count, as the creator's trial found them."""

    files: dict[str, HiddenFile] = Field(min_length=1, max_length=limits.HIDDEN_FILES)
    tests: list[Name] = Field([], max_length=limits.TESTS_PER_CHECK)

    @model_validator(mode="after")
    def _can_be_laid(self) -> Self:
        for path in self.files:
            unsafe = {"", ".", "..", ".git"} & set(path.lower().split("/"))
            if unsafe or len(path.encode()) > 255 or re.search(r"[\x00-\x1f\\:]", path):
                raise ValueError(f"the file {path[:80]!r} needs a plain, relative path")
            if any(str(folder) in self.files for folder in PurePosixPath(path).parents):
                raise ValueError(f"the file {path!r} is inside another file")
        size = sum(len(file.content) for file in self.files.values())
        limits.check_size("The hidden checks' size", size, limits.HIDDEN_BYTES)
        return self


class HiddenResult(Document):
    tests: list[TestResult] = Field(max_length=limits.TESTS_PER_CHECK)
    log: Annotated[str, StringConstraints(max_length=LOG_CHARACTERS), WITHOUT_NUL] = ""

    @classmethod
    def logged(cls, tests: list[TestResult], log: CheckLog) -> Self:
        cut_off = "" if tests else f"\nNo test was reported: {REASONS[log.reason]}.\n"
        return cls(tests=tests, log=(log.text + cut_off)[-LOG_CHARACTERS:])

    @property
    def failed(self) -> list[str]:
        """Return the tests that did not pass. An entry gains nothing by having one skipped."""
        return [test.name for test in self.tests if test.status != "passed"]

    @property
    def count(self) -> tuple[int, int]:
        """Return how many tests passed, and how many there are."""
        return len(self.tests) - len(self.failed), len(self.tests)

    def of(self, pinned: list[str]) -> "HiddenResult":
        """Make a result of just these tests. One that was not reported counts as failed."""
        # Of two with one name, the one that did not pass is kept.
        found = {t.name: t for t in sorted(self.tests, key=lambda test: test.status != "passed")}
        tests = [found.get(name) or TestResult(name=name, status="failed") for name in pinned]
        return HiddenResult(tests=tests, log=self.log)


def own_check_path(round: int) -> str:
    return f"{CHECKS_FOLDER}/round-{round}/hidden/check.json"
