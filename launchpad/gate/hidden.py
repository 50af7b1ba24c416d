"""Runs a round's hidden checks on one commit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from launchpad.errors import Refusal
from launchpad.gate.checks import CHECKS_FOLDER, POD_FOLDER, check_path, read_checks, round_of
from launchpad.gate.hidden_checks import LOG_CHARACTERS, HiddenChecks, HiddenResult, own_check_path
from launchpad.gate.hidden_suite import protecting, result_of, run_whole
from launchpad.gate.reports import storable
from launchpad.gate.run import run_gate
from launchpad.gate.runners import Runner
from launchpad.gate.suite.verdict import files_of
from launchpad.git.overlay import Blob, commit_over
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import list_files


def run_hidden(
    repo: Repo, hidden: HiddenChecks, *, round: int, base: str, commit: str, runner: Runner
) -> HiddenResult:
    """Run the hidden checks on a commit. Only a MachineFault leaves no result."""
    try:
        with laid_over(repo, hidden, round=round, base=base) as (scratch, base):
            [check] = read_checks(scratch, base, round)
            commit = laid_entry(scratch, hidden, base=base, commit=commit)
            if check.suite:
                check = replace(protecting(check, hidden.files), tests=hidden.tests or check.tests)
                guarded = files_of(check.tests or [])
                return result_of(check, run_whole(scratch, check, base, commit, runner, guarded))
            run = run_gate(
                scratch, project="hidden", round=round, base=base, commit=commit, runner=runner
            )
        result = HiddenResult.logged(run.transcript.checks[0].tests, run.logs[0])
    except Refusal as refusal:
        result = HiddenResult(tests=[], log=storable(refusal.with_remedy)[-LOG_CHARACTERS:])
    return result.of(hidden.tests) if hidden.tests else result


def laid_entry(scratch: Repo, hidden: HiddenChecks, *, base: str, commit: str) -> str:
    """Return the entry with the hidden files, on top of the base that `laid_over` gave."""
    # The gate takes the pod's folder from the base.
    outside = {p: b for p, b in _blobs(hidden).items() if not p.startswith(f"{POD_FOLDER}/")}
    return commit_over(scratch, commit, outside, parent=base)


@contextmanager
def laid_over(
    repo: Repo, hidden: HiddenChecks, *, round: int, base: str
) -> Iterator[tuple[Repo, str]]:
    """Yield a scratch repository whose base has the hidden files, and only their check."""
    files: dict[str, Blob | None] = dict(_blobs(hidden))
    if own := files.pop(own_check_path(round), None):
        files[check_path(round)] = own
    for path in [*files, *(file.path for file in list_files(repo, base, CHECKS_FOLDER))]:
        if round_of(path) and path != check_path(round):
            files[path] = None
    objects = Repo(repo.path / repo.text("rev-parse", "--git-common-dir"))
    with scratch_repo(borrowing_from=objects) as scratch:
        yield scratch, commit_over(scratch, base, files, parent=base)


def _blobs(hidden: HiddenChecks) -> dict[str, Blob]:
    return {path: Blob(file.content, file.executable) for path, file in hidden.files.items()}
