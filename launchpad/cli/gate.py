"""The `launchpad gate` command."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from launchpad import limits
from launchpad.cli.output import show, tell
from launchpad.client.earlier_runs import note_run
from launchpad.client.workspace import read_workspace
from launchpad.errors import WrongUsage
from launchpad.gate.checks import read_checks
from launchpad.gate.logs import REASONS
from launchpad.gate.protection import changed_tests
from launchpad.gate.run import explain_failure, run_gate
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.images import RUNNER_HELP, pin_runner
from launchpad.gate.saving import save_logs
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.git.trees import read_file
from launchpad.git.worktree import PATHS_SHOWN, Worktree
from launchpad.podfile import POD_FILE, require_pod_file


def gate(
    repo: Annotated[Path, Option(metavar="DIR", help="The checkout.")] = Path(),
    base: Annotated[str | None, Option(metavar="SHA", help="The round's base commit.")] = None,
    project: Annotated[str | None, Option(metavar="SLUG", help="The pod.")] = None,
    round: Annotated[int | None, Option(metavar="N", min=1, help="The round.")] = None,
    runner: Annotated[str | None, Option(help=RUNNER_HELP)] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="Where the transcript goes.")] = None,
    logs: Annotated[Path | None, Option(metavar="DIR", help="Where logs and artifacts go.")] = None,
) -> int:
    """In a folder made by `launchpad start` it needs no flags. Without --out and --logs, it
    writes under .git/launchpad-gate."""
    worktree = Worktree.containing(repo)
    if workspace := read_workspace(worktree):
        base, project = base or workspace.base, project or workspace.pod
        round, runner = round or workspace.round, runner or workspace.runner
    if not (base and project and round):
        given = {"--base": base, "--project": project, "--round": round}
        raise WrongUsage(
            "wrong_usage",
            f"Missing {', '.join(flag for flag, value in given.items() if not value)}.",
            remedy="Give them, or run this in a folder made by `launchpad start`.",
        )
    if len(project) > limits.TEST_NAME_CHARACTERS or not project.isprintable():
        raise WrongUsage("wrong_usage", "--project is not a pod's slug.")
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise WrongUsage("wrong_usage", f"--out {out} is not a file in a folder that exists.")
    base, commit = worktree.resolve(base), worktree.resolve("HEAD")
    checks = read_checks(worktree, base, round)  # Before an image is pulled for nothing.
    if uncommitted := worktree.uncommitted():
        paths = ", ".join(uncommitted[:PATHS_SHOWN])
        tell(f"warning: The gate runs HEAD, and does not see this uncommitted work: {paths}")
    if unused := changed_tests(worktree, base, commit, checks):
        paths = ", ".join(unused[:PATHS_SHOWN])
        tell(f"note: The checks use the base's tests and settings, not your changes to: {paths}")

    opened = open_runner(pin_runner(runner or _pods_runner(worktree, base), worktree.path))
    run = run_gate(worktree, project=project, round=round, base=base, commit=commit, runner=opened)
    note_run(worktree, run)

    own_folder = Path(worktree.text("rev-parse", "--absolute-git-dir"), "launchpad-gate")
    shutil.rmtree(own_folder, ignore_errors=True)
    own_folder.mkdir(exist_ok=True)
    out, logs = out or own_folder / "transcript.json", logs or own_folder
    out.write_bytes(run.transcript.canonical())
    save_logs(run, logs)
    reasons = sorted({REASONS.get(log.reason, log.reason) for log in run.logs if log.reason})
    passed, total = run.count(checks)
    some_ran = any(check.tests for check in run.transcript.checks)
    count = f"{passed} of {total} tests passed" if some_ran else "no test ran"
    failure = explain_failure(run)
    show(
        {
            "result": run.transcript.result,
            "hash": run.transcript.hash,
            "transcript": run.transcript.as_json(),
            "reasons": [log.reason for log in run.logs],
            "failure": failure,
            "out": str(out),
            "logs": str(logs),
        },
        *failure,
        f"{run.transcript.result.upper()}: {count}"
        f" on {commit[:12]}{''.join(f'; {reason}' for reason in reasons)}.",
        f"Transcript: {out} (SHA-256 {run.transcript.hash})",
        f"Logs and artifacts: {logs}",
    )
    return 0 if run.transcript.passed else 1


def _pods_runner(worktree: Worktree, base: str) -> str:
    content = read_file(worktree, base, POD_FILE, limits.POD_FILE_BYTES)
    if content is None:
        return DEFAULT_IMAGE
    pod, _ = require_pod_file(content, datetime.now(UTC))
    return pod.runner or DEFAULT_IMAGE
