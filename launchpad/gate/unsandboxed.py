"""Runs one check as plain processes. Only for the demo's own entries, where no sandbox works."""

import os
import shlex
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad.gate.checks import POD_FOLDER, Check
from launchpad.gate.logs import LogBuffer
from launchpad.gate.protection import work_files
from launchpad.gate.sandboxed import check_environment
from launchpad.gate.verdict import Outcome
from launchpad.git.repo import Repo
from launchpad.git.trees import export_files, list_files

PROGRAMS = {"as-entry": 'exec "$@"', "python3": f'exec {shlex.quote(sys.executable)} "$@"'}


def run_unsandboxed(repo: Repo, base: str, commit: str, check: Check) -> Outcome:
    with TemporaryDirectory(prefix="launchpad-gate-") as name:
        folder = Path(name)
        files = work_files(list_files(repo, base), list_files(repo, commit), check.from_base)
        files += list_files(repo, base, POD_FOLDER)
        export_files(repo, files, folder / "work", links=True)
        for made in ("bin", "tmp", "artifacts"):
            (folder / made).mkdir()
        for program, script in PROGRAMS.items():
            (folder / "bin" / program).write_text(f"#!/bin/sh\n{script}\n", encoding="utf-8")
            (folder / "bin" / program).chmod(0o755)
        exit_code = _run(check, folder)
        log, report = LogBuffer(), folder / "report.json"
        log.write((folder / "log").read_bytes())
        return Outcome(
            log.text(),
            exit_code,
            reason="time_limit" if exit_code is None else "",
            report=report.read_bytes() if report.is_file() else None,
        )


def _run(check: Check, folder: Path) -> int | None:
    environment = check_environment(check, str(folder)) | {
        "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        "HOME": str(folder / "tmp"),
        "TMPDIR": str(folder / "tmp"),
        "CI": "1",
    }
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            ["/bin/sh", "-c", check.run],
            cwd=folder / "work",
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        ) as process,
    ):
        try:
            return process.wait(check.timeout_seconds)
        except subprocess.TimeoutExpired:
            return None
        finally:
            with suppress(ProcessLookupError, PermissionError):  # macOS, for a group of zombies.
                os.killpg(process.pid, signal.SIGKILL)
