"""Reads what a step's test framework reported, whichever it was."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import get_args

from launchpad.gate.reports import junit_tests, storable
from launchpad.gate.suite.cargo import read_cargo
from launchpad.gate.suite.go import read_go
from launchpad.gate.suite.results import ANY_FILE, STATUSES, Results
from launchpad.gate.suite.spec import Framework
from launchpad.gate.suite.tap import TAP_PLAN, read_ava, read_tap


def read_step(
    records: Iterable[dict[str, str]], output: str, xml: Iterable[bytes], modules: Mapping[str, str]
) -> tuple[Results, str]:
    """Return a step's results, and its output as a person would have seen it.

    `records` are from our reporters. `modules` gives the folder of each Go module."""
    results = _from_records(records)
    if "go" in results.frameworks:
        output = "".join(read_go(output, modules, results))
    if "cargo" in results.frameworks:
        read_cargo(output, results)
    if "ava" in results.frameworks:
        read_ava(output, results)
    if not results.frameworks:
        printed = re.findall(r"(?s)<testsuites\b.*</testsuites>|<testsuite\b.*</testsuite>", output)
        for text in [*(each.decode("utf-8-sig", errors="replace") for each in xml), *printed]:
            with suppress(ValueError, SyntaxError, RecursionError):
                for name, status in junit_tests(text):
                    results.add(name, ANY_FILE, status)
        if not results.tests and TAP_PLAN.search(output):
            read_tap(output, results)
    return results, output


def _from_records(records: Iterable[dict[str, str]]) -> Results:
    results, running = Results(), 0
    for record in records:
        name, file, status = (str(record.get(key, "")) for key in ("name", "file", "status"))
        if status == "started":
            results.frameworks.update(each for each in get_args(Framework) if each == name)
        running += {"started": 1, "finished": -1}.get(status, 0)
        if status == "unloaded":
            results.unloaded.add(storable(file))
        for known in STATUSES:
            if status == known:
                results.add(name, file, known)
    if running > 0:
        results.unloaded.add(ANY_FILE)
    return results
