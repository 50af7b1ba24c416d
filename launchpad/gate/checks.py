"""A pod's checks, as its check.json files declare them."""

import hashlib
import os
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from launchpad import limits
from launchpad.documents import Document
from launchpad.errors import Invalid
from launchpad.gate.suite.spec import Command, Environment, Step, Suite
from launchpad.gate.transcript import Name
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile, list_files, read_files

POD_FOLDER = ".launchpad"
CHECKS_FOLDER = f"{POD_FOLDER}/checks"

_CHECK_FILE = re.compile(rf"{re.escape(CHECKS_FOLDER)}/round-([1-9][0-9]*)/check\.json")


@dataclass(frozen=True)
class Check:
    round: int
    name: str
    run: str  # Empty for an adopted suite.
    timeout_seconds: float
    tests: list[str] | None
    from_base: tuple[str, ...]
    suite: Suite | None = None
    left_out: Mapping[str, str] = field(default_factory=dict)
    asked: frozenset[str] = frozenset()  # Those of a suite's tests that the base need not pass.


class CheckFile(Document):
    run: Command | None = None
    steps: tuple[Step, ...] = Field((), max_length=limits.STEPS_PER_CHECK)
    environment: Environment = Environment()
    name: Name | None = None
    timeout: float = Field(limits.CHECK_SECONDS, alias="timeoutSeconds", gt=0, strict=True)
    tests: Annotated[list[Name], Field(min_length=1, max_length=limits.TESTS_PER_CHECK)] | None = (
        None
    )
    from_base: tuple[Name, ...] = Field((), alias="fromBase", max_length=1000)
    left_out: dict[Name, Name] = Field({}, alias="leftOut")
    unguarded: tuple[Name, ...] = ()

    @field_validator("run")
    @classmethod
    def _is_a_command(cls, run: str | None) -> str | None:
        if run is not None and not run.strip():
            raise ValueError("the command is empty")
        return run

    @field_validator("tests")
    @classmethod
    def _has_no_name_twice(cls, tests: list[str] | None) -> list[str] | None:
        if twice := [name for name, count in Counter(tests).items() if count > 1]:
            raise ValueError(f"{twice[0]!r} is listed twice, so no entry could pass")
        return tests

    @field_validator("from_base")
    @classmethod
    def _holds_names(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if paths := [name for name in names if "/" in name and not name.startswith("/")]:
            raise ValueError(
                f"{paths[0]!r} must be a file's or a folder's name, or a path that starts with /"
            )
        return tuple(name.rstrip("/") for name in names)

    @model_validator(mode="after")
    def _has_one_way_to_run(self) -> Self:
        if (self.run is None) == (not self.steps):
            raise ValueError("run: give one of `run` and `steps`")
        if self.run and self.model_fields_set & {"environment", "left_out", "unguarded"}:
            raise ValueError("`environment`, `leftOut` and `unguarded` go with `steps`, not `run`")
        if len({step.name for step in self.steps}) < len(self.steps):
            raise ValueError("steps: two have the same name")
        return self


class PassingFile(Document):
    """The tests of an adopted suite that passed on the base. They are too many for check.json."""

    tests: list[Name] = Field(max_length=limits.TESTS_PER_CHECK)


def check_path(round: int) -> str:
    return f"{CHECKS_FOLDER}/round-{round}/check.json"


def passing_path(round: int) -> str:
    return f"{CHECKS_FOLDER}/round-{round}/passing.json"


def round_of(path: str) -> int | None:
    """Return the number of the round whose check.json is at `path`, or None."""
    found = _CHECK_FILE.fullmatch(path)
    return int(found[1]) if found else None


def parse_check(content: bytes, round: int, passing: bytes | None = None) -> Check:
    """Parse a check.json. `passing` is the content of the round's passing.json, if any."""
    file = CheckFile.parse(content, check_path(round))
    name, timeout = file.name or f"round-{round}", min(file.timeout, limits.CHECK_SECONDS)
    if file.run:
        return Check(round, name, file.run, timeout, file.tests, file.from_base)
    passed = PassingFile.parse(passing, passing_path(round)).tests if passing else []
    tests = [test for test in {*(file.tests or []), *passed} if test not in file.left_out]
    if not 0 < len(tests) <= limits.TESTS_PER_CHECK:
        raise Invalid(
            "invalid_document",
            f"{check_path(round)} requires {len(tests):,} tests, with those in passing.json."
            f" It needs from 1 to {limits.TESTS_PER_CHECK:,}.",
            remedy=f"Run `launchpad pod init --round {round}`.",
        )
    suite = Suite(file.environment, file.steps, file.from_base, file.unguarded)
    asked = frozenset(file.tests or [])
    return Check(
        round, name, "", timeout, sorted(tests), file.from_base, suite, file.left_out, asked
    )


def _check_files(repo: Repo, commit: str) -> dict[str, TreeFile]:
    return {file.path: file for file in list_files(repo, commit, CHECKS_FOLDER)}


def rounds_with_checks(repo: Repo, commit: str) -> list[int]:
    return sorted(filter(None, map(round_of, _check_files(repo, commit))))


def read_checks(repo: Repo, commit: str, round: int) -> list[Check]:
    """Read the checks that an entry to `round` must pass, the earliest round's first."""
    files = _check_files(repo, commit)
    if check_path(round) not in files or round > limits.ROUNDS_PER_POD:
        raise Invalid(
            "no_checks",
            f"Round {round} has no checks: {check_path(round)} is not in commit {commit[:12]}.",
            remedy="Write that file and commit it.",
        )
    rounds = [number for number in range(1, round + 1) if check_path(number) in files]
    paths = [path(number) for number in rounds for path in (check_path, passing_path)]
    read = read_files(repo, (files[path] for path in paths if path in files))
    contents = {file.path: content for file, content in read}
    return [
        parse_check(contents[check_path(number)], number, contents.get(passing_path(number)))
        for number in rounds
    ]


def harness_digest(repo: Repo, commit: str) -> str:
    files = sorted(list_files(repo, commit, CHECKS_FOLDER), key=lambda file: os.fsencode(file.path))
    digest = hashlib.sha256()
    for file, content in read_files(repo, files):
        digest.update(os.fsencode(file.path) + b"\0" + content + b"\0")
    return digest.hexdigest()


def harness_touched(repo: Repo, base: str, commit: str) -> bool:
    # By tree id, so that nothing of the entry's has to be walked.
    found = repo.attempt("rev-parse", f"{base}:{CHECKS_FOLDER}", f"{commit}:{CHECKS_FOLDER}")
    return found.returncode != 0 or len(set(found.stdout.split())) != 1
