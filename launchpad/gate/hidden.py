"""Runs a round's hidden checks on one commit."""

from collections.abc import Iterator
from contextlib import contextmanager

from launchpad.gate.checks import CHECKS_FOLDER, POD_FOLDER, check_path, round_of
from launchpad.gate.hidden_checks import LOG_CHARACTERS, HiddenChecks, HiddenResult, own_check_path
from launchpad.gate.logs import REASONS
from launchpad.gate.run import run_gate
from launchpad.gate.runners import Runner
from launchpad.git.overlay import Blob, commit_over
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import list_files


def run_hidden(
    repo: Repo, hidden: HiddenChecks, *, round: int, base: str, commit: str, runner: Runner
) -> HiddenResult:
    """Whatever the entry does ends as a result. A MachineFault means that there was no run."""
    with laid_over(repo, hidden, round=round, base=base) as (scratch, laid_base):
        # The gate takes the pod's folder from the base, and all else from the entry.
        outside = {p: b for p, b in _blobs(hidden).items() if not p.startswith(f"{POD_FOLDER}/")}
        laid = commit_over(scratch, commit, outside, parent=laid_base)
        run = run_gate(
            scratch, project="hidden", round=round, base=laid_base, commit=laid, runner=runner
        )
    [check], [log] = run.transcript.checks, run.logs
    cut_off = "" if check.tests else f"\nNo test was reported: {REASONS[log.reason]}.\n"
    result = HiddenResult(tests=check.tests, log=(log.text + cut_off)[-LOG_CHARACTERS:])
    return result.of(hidden.tests) if hidden.tests else result


@contextmanager
def laid_over(
    repo: Repo, hidden: HiddenChecks, *, round: int, base: str
) -> Iterator[tuple[Repo, str]]:
    """Give a scratch repository, and in it the base with the hidden files and only their check."""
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
