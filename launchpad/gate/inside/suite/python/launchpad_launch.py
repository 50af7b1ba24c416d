"""Runs `python -m pytest`, `python -m unittest` or a script, and reports unittest's results."""

from __future__ import annotations

import os
import re
import runpy
import sys
import unittest
from pathlib import Path
from typing import Any

UNLOADED = "unittest.loader._FailedTest."
STATUSES = {
    "addSuccess": "passed",
    "addUnexpectedSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addSubTest": "failed",
    "addExpectedFailure": "xfailed",
    "addSkip": "skipped",
}
statuses: set[str] = set()
witnesses: dict[str, list[Any]] = {}


def file_of(dotted: str) -> tuple[str, str]:
    """Split a dotted name into its module's file under /work, and the rest."""
    parts = dotted.split(".")
    for end in range(len(parts), 0, -1):
        loaded = getattr(sys.modules.get(".".join(parts[:end])), "__file__", None)
        paths = [Path(folder, *parts[:end]).with_suffix(".py") for folder in sys.path]
        for path in [Path(loaded)] if loaded else paths:
            if str(path.resolve()).startswith("/work/") and path.is_file():
                return os.path.relpath(path, "/work"), "::".join(parts[end:])
    return "", dotted


def report(test: Any, status: str) -> None:
    from launchpad_record import record

    name = getattr(test, "test_case", test).id()  # A subtest counts as its test.
    fixture = re.fullmatch(r"\w+ \((.*)\)", name)  # As in "setUpClass (tests.Case)".
    if name.startswith(UNLOADED) or (fixture and status == "failed"):
        name, status = fixture[1] if fixture else name[len(UNLOADED) :], "unloaded"
    if status == "passed" and any(each.raised for each in witnesses.get(name, [])):
        status = "failed"
    file, rest = file_of(name)
    statuses.add(status)
    record(status, "::".join(filter(None, [file, rest])), file)


def add_witnesses(test: Any) -> None:
    from launchpad_record import Witness

    witnesses[test.id()] = []
    for name in ("setUp", test.id().rpartition(".")[2]):
        if callable(getattr(test, name, None)):
            witnesses[test.id()].append(Witness())
            setattr(test, name, witnesses[test.id()][-1].watch(getattr(test, name)))


def watch(method: str) -> None:
    original = getattr(unittest.TextTestResult, method)

    def watched(result: Any, *args: Any) -> Any:
        from launchpad_record import is_planted, record

        if method == "startTest":
            add_witnesses(args[0])
        elif method not in STATUSES:
            record("started" if method == "startTestRun" else "finished", "unittest")
        elif method == "addSkip":
            if sys.exc_info()[0]:  # A decorator's skip is the base's. A raised one may not be.
                report(args[0], "skipped")
        elif method != "addSubTest" or args[-1]:
            report(args[0], STATUSES[method])
            if is_planted(args[0].id()):
                return None
        return original(result, *args)

    setattr(unittest.TextTestResult, method, watched)


def load_pytest() -> None:
    """Import pytest before a file of the entry's can replace it or a package that it needs."""
    published = [str(each) for each in Path("/deps/pytest/lib").glob("*/site-packages")]
    sys.path[:0] = published
    import launchpad_pytest  # noqa: F401
    import pytest  # noqa: F401

    del sys.path[: len(published)]
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith("/deps/pytest/"):
            del sys.modules[name]  # The tests get the project's own.


def main() -> None:
    is_module = sys.argv[1] == "-m"
    del sys.argv[: 2 if is_module else 1]
    if sys.argv[0] == "pytest":
        load_pytest()
        sys.argv.insert(1, "-plaunchpad_pytest")
    else:
        for method in [*STATUSES, "startTestRun", "startTest", "stopTestRun"]:
            watch(method)
    sys.path.insert(0, str(Path.cwd() if is_module else Path(sys.argv[0]).resolve().parent))
    try:
        if is_module:
            runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
        else:
            runpy.run_path(sys.argv[0], run_name="__main__")
    except SystemExit:
        if not statuses:
            raise


if __name__ == "__main__":
    main()
