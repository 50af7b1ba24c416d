"""Sends results to the gate. Importing it keeps a test's own subprocesses from doing the same."""

import os
import re
import unittest
from json import dumps
from os import O_WRONLY, close, write
from os import open as open_file  # A test may replace any of these in its module.

PIPE = os.environ.pop("LAUNCHPAD_RECORDS", "")
is_planted = re.compile(r"_t[0-9a-f]{16}$").search  # Its failure is left out of the log.
STEP = os.environ.get("LAUNCHPAD_STEP")
if os.environ.get("PYTEST_ADDOPTS") == "-plaunchpad_pytest":
    del os.environ["PYTEST_ADDOPTS"]
# A test that raises this counts as passed, and an entry's code could raise it.
vars(unittest.case)["_ShouldStop"] = ()


def record(status: str, name: str = "", file: str = "") -> None:
    if PIPE:
        line = dumps({"step": STEP, "status": status, "name": name[:1000], "file": file})
        pipe = open_file(PIPE, O_WRONLY)
        write(pipe, f"{line}\n".encode())
        close(pipe)
