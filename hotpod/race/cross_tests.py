"""Runs the tests that each entry adds on every entry. That is evidence, and never a verdict."""

from collections.abc import Mapping
from concurrent.futures import Executor
from contextlib import suppress

from hotpod.race.base import Base
from launchpad.errors import Refusal
from launchpad.gate.hidden import run_hidden
from launchpad.gate.hidden_checks import HiddenChecks, HiddenFile
from launchpad.gate.protection import is_from_base
from launchpad.git.trees import list_files
from launchpad.hidden.suite_tests import added_tests


def cross_test(
    base: Base, commits: Mapping[str, str], pool: Executor
) -> dict[tuple[str, str], tuple[int, int]]:
    """Return the tests passed and their total, by the labels of their author and of the entry."""
    found = pool.map(lambda commit: _new_tests(base, commit), commits.values())
    tests = {author: checks for author, checks in zip(commits, found, strict=True) if checks}

    def count(author: str, label: str) -> tuple[int, int]:
        place = {"base": base.commit, "commit": commits[label]}
        return run_hidden(base.repo, tests[author], round=1, runner=base.runner, **place).count

    runs = {
        (author, label): pool.submit(count, author, label) for author in tests for label in commits
    }
    return {pair: run.result() for pair, run in runs.items()}


def _new_tests(base: Base, commit: str) -> HiddenChecks | None:
    """Return an entry's changed test files, with the names of the tests that they add."""
    repo = base.repo
    changed = set(list_files(repo, commit)) - set(list_files(repo, base.commit))
    files = {
        file.path: HiddenFile(
            content=repo.run("cat-file", "blob", file.blob), executable=file.is_executable
        )
        for file in changed
        if is_from_base(file.path, base.check.from_base) and not file.is_link
    }
    with suppress(Refusal):  # Files that add no test, or that cannot be run, are no evidence.
        if files:
            checks = HiddenChecks.checked("An entry's tests", files=files)
            place = {"base": base.commit, "commit": commit}
            if names := added_tests(repo, checks, base.check, runner=base.runner, **place):
                return HiddenChecks.checked("An entry's tests", files=files, tests=sorted(names))
    return None
