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
from launchpad_record import Witness, is_planted, record

TESTS_FAILED = 1

record("started", "pytest")
root = "."
raised: dict[tuple[str, str], bool] = {}
witnesses: dict[str, list[Witness]] = {}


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


def pytest_collection_finish(session: Any) -> None:
    for item in session.items:
        witnesses[item.nodeid] = [Witness(), Witness()]
        _watch(item, *witnesses[item.nodeid])


def _watch(item: Any, fixtures: Witness, body: Witness) -> None:
    run = item.runtest

    def runtest() -> None:
        __tracebackhide__ = True
        test = item.obj
        item.obj = body.watch(test)
        try:
            run()
        finally:
            item.obj = test

    item.setup = fixtures.watch(item.setup)
    item.runtest = runtest if isinstance(item, pytest.Function) else body.watch(run)


def pytest_runtest_makereport(item: Any, call: Any) -> None:
    raised[item.nodeid, call.when] = bool(call.excinfo)
    if is_planted(item.nodeid):  # Writing a traceback takes far longer than the test.
        item.repr_failure = lambda *_: "planted"


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_logreport(report: Any) -> None:
    seen = report.when == "call" and any(each.raised for each in witnesses.get(report.nodeid, []))
    if (raised.pop((report.nodeid, report.when), False) or seen) and report.passed:
        report.outcome, report.longrepr = "failed", "The test raised an error that was overlooked."
    if report.failed:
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
