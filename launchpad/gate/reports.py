"""Reads the report that a check writes: our own JSON, vitest's JSON or JUnit XML."""

import json
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from launchpad import limits
from launchpad.gate.transcript import TestResult, TestStatus

_STATUSES: dict[str, TestStatus] = {
    "pass": "passed",
    "passed": "passed",
    "fail": "failed",
    "failed": "failed",
}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(text: str) -> str:
    """Replace lone surrogates and NUL, which canonical JSON and PostgreSQL refuse."""
    return _UNSTORABLE.sub("\N{REPLACEMENT CHARACTER}", text)


def read_report(content: bytes) -> list[TestResult]:
    """Return a report's tests in the transcript's order, or none if it is unreadable."""
    try:
        text = content.decode("utf-8-sig", errors="replace").lstrip()
        found = list(junit_tests(text) if text.startswith("<") else _json_tests(json.loads(text)))
        if len(found) > limits.TESTS_PER_CHECK:
            return []
        tests = [
            TestResult(
                name=storable(name)[: limits.TEST_NAME_CHARACTERS],
                status=_STATUSES.get(str(status), "skipped"),
            )
            for name, status in found
        ]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, SyntaxError):
        return []
    return sorted(tests, key=lambda test: (test.name.encode("utf-16-be"), test.status))


def _json_tests(report: Any) -> Iterator[tuple[str, Any]]:
    if "tests" in report:
        for test in report["tests"]:
            yield test["name"], test.get("status")
    else:
        for file in report["testResults"]:
            for test in file.get("assertionResults", []):
                yield test.get("fullName") or test["title"], test.get("status")


def junit_tests(text: str) -> Iterator[tuple[str, TestStatus]]:
    if "<!DOCTYPE" in text:
        raise ValueError("entities could expand without bound")
    for case in ElementTree.fromstring(text).iter("testcase"):
        name = ".".join(filter(None, [case.get("classname"), case.get("name")]))
        marks = {child.tag for child in case}
        if marks & {"failure", "error"}:
            yield name, "failed"
        else:
            yield name, "skipped" if "skipped" in marks else "passed"
