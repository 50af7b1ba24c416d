"""A pod's Actions runs, and the transcript that one leaves."""

import io
from zipfile import BadZipFile, ZipFile

import httpx
from github.Repository import Repository
from github.WorkflowRun import WorkflowRun

from launchpad import limits
from launchpad.errors import Invalid
from launchpad.gate.transcript import Transcript
from launchpad.starters.workflow import ARTIFACT, TRANSCRIPT, WORKFLOW_FILE
from rounds.forges.forge import ForgeDown


def gate_runs(hosted: Repository, commit: str) -> list[WorkflowRun]:
    """Return a commit's gate runs, earliest first. A fork's run names no pull request."""
    runs = hosted.get_workflow_runs(event="pull_request", head_sha=commit)
    ours = [
        run
        for run in runs
        if (run.head_sha, run.event, run.path.partition("@")[0])
        == (commit, "pull_request", WORKFLOW_FILE)
    ]
    return sorted(ours, key=lambda run: run.id)


def waits_for_approval(run: WorkflowRun) -> bool:
    return "action_required" in (run.status, run.conclusion)


def approve(run: WorkflowRun) -> None:
    run.requester.requestJsonAndCheck("POST", f"{run.url}/approve")


def transcript_of(run: WorkflowRun) -> Transcript | None:
    """Return a finished run's transcript, if it has one. Raise `Invalid` for a broken one."""
    if run.status != "completed" or run.conclusion not in ("success", "failure"):
        return None
    for artifact in run.get_artifacts():
        if artifact.name == ARTIFACT and not artifact.expired:
            limits.check_size("The run's artifact", artifact.size_in_bytes, limits.DEPOSIT_BYTES)
            headers, _ = run.requester.requestJsonAndCheck("GET", artifact.archive_download_url)
            return Transcript.parse(
                _unzipped(_download(headers["location"])), "The run's transcript"
            )
    return None


def _download(url: str) -> bytes:
    """Download from a signed URL. It is on another host, so it gets no token."""
    try:
        return httpx.get(url, timeout=60).raise_for_status().content
    except httpx.HTTPError:
        raise ForgeDown("GitHub did not give a run's artifact.") from None


def _unzipped(archive: bytes) -> bytes:
    try:
        with ZipFile(io.BytesIO(archive)) as files, files.open(TRANSCRIPT) as transcript:
            return transcript.read(limits.DEPOSIT_BYTES)
    except (BadZipFile, KeyError):
        raise Invalid("broken_artifact", f"The run's artifact has no {TRANSCRIPT}.") from None
