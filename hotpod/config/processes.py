"""Starts a `hotpod` command in a process of its own."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from launchpad.errors import MachineFault

PYTHON = (sys.executable, "-P", "-m")
HOTPOD = (*PYTHON, "hotpod")


@contextmanager
def started(
    args: list[str], environment: dict[str, str], log: Path
) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """Yield the process with the first line that it prints, and stop it afterwards."""
    with log.open("a") as errors:
        process = subprocess.Popen(
            [*HOTPOD, *args], env=environment, stdout=subprocess.PIPE, stderr=errors, text=True
        )
    with process:
        try:
            assert process.stdout
            if not (greeting := process.stdout.readline()):
                process.wait()
                raise MachineFault(
                    "site_not_started", f"The site did not start.\n{log.read_text()[-1000:]}"
                )
            yield process, greeting
        finally:
            process.terminate()
