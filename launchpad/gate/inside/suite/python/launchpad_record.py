"""Sends results to the gate. Importing it keeps a test's own subprocesses from doing the same."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import wraps
from inspect import iscoroutinefunction, ismethod
from json import dumps
from os import O_WRONLY, close, write
from os import open as open_file  # A test may replace any of these in its module.
from types import MethodType
from typing import Any

PIPE = os.environ.pop("LAUNCHPAD_RECORDS", "")
is_planted = re.compile(r"_t[0-9a-f]{16}$").search  # Its failure is left out of the log.
STEP = os.environ.get("LAUNCHPAD_STEP")
if os.environ.get("PYTEST_ADDOPTS") == "-plaunchpad_pytest":
    del os.environ["PYTEST_ADDOPTS"]


def record(status: str, name: str = "", file: str = "") -> None:
    if PIPE:
        line = dumps({"step": STEP, "status": status, "name": name[:1000], "file": file})
        pipe = open_file(PIPE, O_WRONLY)
        write(pipe, f"{line}\n".encode())
        close(pipe)


class Witness:
    """Sees for itself whether a test raised, as an entry can make its framework overlook that."""

    raised = False

    def watch(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return the function, wrapped so that any error that leaves it is noted."""
        if ismethod(function):  # Before version 8.2, pytest finds a test's instance through it.
            return MethodType(self.watch(function.__func__), function.__self__)

        def watched(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            with self:
                return function(*args, **kwargs)

        async def awaited(*args: Any, **kwargs: Any) -> Any:
            __tracebackhide__ = True
            with self:
                return await function(*args, **kwargs)

        return wraps(function)(awaited if iscoroutinefunction(function) else watched)

    def __enter__(self) -> None:
        self.raised = False  # A plugin may try a test again.

    def __exit__(self, kind: object, *_: object) -> None:
        self.raised = kind is not None
