"""The runs of the gate in one clone, so that a pass which came by luck is not attested unawares."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from launchpad.canonical import hash_json
from launchpad.errors import Invalid
from launchpad.gate.run import GateRun
from launchpad.gate.transcript import Transcript
from launchpad.git.worktree import Worktree
from launchpad.protocol.answers import Answer

TESTS_KEPT = 5


class EarlierRun(Answer):
    transcript: str
    failures: list[str]  # Some of the tests that failed, or else the checks. Empty for a pass.


def note_run(worktree: Worktree, run: GateRun) -> None:
    if any(log.reason == "not_from_base" for log in run.logs):
        return  # That is the commit's fault, and a rebase may keep the tree.
    failures = [
        name
        for check, log in zip(run.transcript.checks, run.logs, strict=True)
        if check.status != "passed"
        for name in [test.name for test in check.tests if test.status == "failed"]
        or [f"{check.name} ({log.reason})"]
    ]
    noted = EarlierRun(transcript=run.transcript.hash, failures=failures[:TESTS_KEPT])
    path = _notes_on(worktree, run.transcript)
    path.parent.mkdir(exist_ok=True)
    with path.open("ab") as notes:
        notes.write(noted.model_dump_json().encode() + b"\n")


def runs_like(worktree: Worktree, transcript: Transcript) -> Iterator[EarlierRun]:
    """Yield the runs of the same tree with the same checks and runner, whatever its commit."""
    path = _notes_on(worktree, transcript)
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(Invalid):  # A line that a full disk cut short.
            yield EarlierRun.parse(line, str(path))


def _notes_on(worktree: Worktree, transcript: Transcript) -> Path:
    shared = worktree.text("rev-parse", "--path-format=absolute", "--git-common-dir")
    same = transcript.model_dump(mode="json", include={"round", "base", "bundle_hash", "runner"})
    return Path(shared, "launchpad-runs", hash_json(same))
