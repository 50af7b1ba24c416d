"""A pytest plugin that reports each test, and keeps out the plugins that the base lacks.

PYTEST_DONT_REWRITE, since it is imported before pytest starts.
"""

from __future__ import annotations

import gc
import os
import posixpath
from collections.abc import Iterator
from importlib.metadata import distributions
from typing import Any

import pytest
from launchpad_record import is_planted, record

TESTS_FAILED = 1

record("started", "pytest")
root = "."
raised: dict[tuple[str, str], bool] = {}


def pytest_addoption(pluginmanager: Any) -> None:
    """Block the plugins that the base lacks. No other hook runs before they are loaded."""
    allowed = os.environ.get("LAUNCHPAD_PYTEST_PLUGINS", "").split()
    for package in distributions():
        for point in package.entry_points:
            if point.group == "pytest11" and point.name not in allowed:
                pluginmanager.set_blocked(point.name)


def pytest_configure(config: Any) -> None:
    global root
    root = os.path.relpath(str(config.rootdir), "/work")
    config.option.maxfail = 0
    config.option.continue_on_collection_errors = True


@pytest.hookimpl(hookwrapper=True)
def pytest_collection() -> Iterator[None]:
    """Pause the garbage collector, which would only scan the imported modules again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    yield
    if was_enabled:
        gc.enable()


def _named(node: str) -> tuple[str, str]:
    path, separator, rest = node.partition("::")
    file = posixpath.normpath(posixpath.join(root, path)) if path else ""
    return file + separator + rest, file


def pytest_collectreport(report: Any) -> None:
    if report.failed:
        name, file = _named(report.nodeid)
        record("unloaded", name, file if "." in posixpath.basename(file)[1:] else "")


def pytest_runtest_makereport(item: Any, call: Any) -> None:
    raised[item.nodeid, call.when] = bool(call.excinfo)
    if is_planted(item.nodeid):  # Writing a traceback takes far longer than the test.
        item.repr_failure = lambda *_: "planted"


def pytest_runtest_logreport(report: Any) -> None:
    if raised.pop((report.nodeid, report.when), False) and report.passed:  # It was rewritten.
        status = "failed"
    elif report.failed:
        status = "passed" if str(report.longrepr).startswith("[XPASS(strict)]") else "failed"
    elif report.passed:
        status = "passed" if report.when == "call" else ""
    elif hasattr(report, "wasxfail"):
        status = "" if report.wasxfail.startswith("[NOTRUN]") else "xfailed"
    else:  # A skip by a mark is the base's own choice. Any other could be the entry's.
        marked = report.when == "setup" and {"skip", "skipif"} & set(report.keywords)
        status = "" if marked else "skipped"
    if status:
        record(status, *_named(report.nodeid))


def pytest_report_teststatus(report: Any) -> tuple[str, str, str] | None:
    return ("", "", "") if is_planted(report.nodeid) else None


def pytest_sessionfinish(session: Any) -> None:
    gc.freeze()  # The process is about to end, so its last collections would be wasted.
    if session.exitstatus in (0, TESTS_FAILED):
        record("finished")
        session.exitstatus = 0
