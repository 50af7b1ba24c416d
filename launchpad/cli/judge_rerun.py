"""The `launchpad judge rerun` command."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from launchpad.cli.judge_packet import FolderOption, labelled, open_packet, write_packet
from launchpad.cli.output import show, tell
from launchpad.cli.target import PodArgument, RoundArgument
from launchpad.client.packet import BALLOT, PacketFolder
from launchpad.client.rerun import rerun_form
from launchpad.gate.run import GateRun
from launchpad.gate.runners import open_runner
from launchpad.gate.saving import save_logs
from launchpad.git.repo import Repo
from launchpad.hidden.judging import run_hidden_on_packet
from launchpad.protocol.judging import Packet, PacketEntry, RerunAccepted
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.case import Outcome

DEFAULT_JOBS = min(4, max(2, (os.cpu_count() or 2) // 2))

JobsOption = Annotated[int, typer.Option(min=1, help="How many entries run at once.")]


def rerun(
    pod: PodArgument = None,
    round: RoundArgument = None,
    folder: FolderOption = None,
    jobs: JobsOption = DEFAULT_JOBS,
    again: Annotated[
        list[str] | None, typer.Option(metavar="LABEL", help="Repeat this one's re-run.")
    ] = None,
) -> int:
    """It also fetches the packet. After an interruption, it goes on with the remaining entries."""
    packet_folder, packet = open_packet(pod, round, folder)
    repeated = [labelled(packet, label) for label in again or []]
    packet, ran = rerun_what_is_left(packet_folder, packet, jobs, repeated)
    packet_folder.write_blank_ballot(packet)
    outcomes = {entry.label: entry.outcome for entry in packet.entries}
    show(
        {
            "folder": str(packet_folder.path.resolve()),
            "outcomes": outcomes,
            "ran": ran,
            "hidden": {e.label: e.hidden.as_json() for e in packet.entries if e.hidden},
        },
        *(f"{e.label}: {e.outcome}" + ", by the site's re-run" * e.relied for e in packet.entries),
        f"Score them at {packet_folder.workspace_url}",
        f"Or read {packet_folder.path / 'brief.md'}, fill in {BALLOT} beside it, "
        "and run `launchpad judge send` there.",
    )
    return 2 if any(_lacks_a_run(e) and not e.withheld for e in packet.entries) else 0


def rerun_what_is_left(
    folder: PacketFolder, packet: Packet, jobs: int, repeated: Sequence[PacketEntry] = ()
) -> tuple[Packet, list[str]]:
    """Re-run the remaining entries. Return the updated packet, and the labels that were run."""
    left = [entry for entry in packet.entries if _lacks_a_run(entry) or entry in repeated]
    with folder.base_repo() as base:
        write_packet(folder, base, packet)
        if left:
            open_runner(folder.round.terms.runner)  # A machine without it sends nothing.
            _run_and_send(folder, base, left, jobs)
        run_hidden_on_packet(folder, packet, base, jobs=jobs, repeated=repeated, report=tell)
    return folder.packet(), [entry.label for entry in left]


def _lacks_a_run(entry: PacketEntry) -> bool:
    return entry.relied or entry.outcome in (None, Outcome.NO_RUN)


def _run_and_send(folder: PacketFolder, base: Repo, entries: list[PacketEntry], jobs: int) -> None:
    console, pool = Console(stderr=True), ThreadPoolExecutor(jobs)
    try:
        running = {pool.submit(_run, folder, base, entry): entry for entry in entries}
        finished = track(
            as_completed(running),
            "Re-running",
            len(running),
            console=console,
            disable=not console.is_terminal,
        )
        # Only this thread sends, so a run that Ctrl-C cut short is never reported as a failure.
        for done, future in enumerate(finished, start=1):
            label = running[future].label
            tell(f"[{done}/{len(running)}] {label}: {_send(folder, label, future.result())}")
    finally:
        pool.shutdown(cancel_futures=True)


def _run(folder: PacketFolder, base: Repo, entry: PacketEntry) -> RerunForm:
    if entry.withheld:
        return RerunForm(no_run="An admin has withheld this entry.")
    compares = bool(folder.round.brief and folder.round.brief.compares_programs)
    with folder.entry_repo(base, entry) as repo:
        return rerun_form(repo, folder.round.terms, entry.commit, with_programs=compares)


def _send(folder: PacketFolder, label: str, form: RerunForm) -> str:
    if form.transcript:
        logs = folder.path / "reruns" / label
        shutil.rmtree(logs, ignore_errors=True)
        save_logs(GateRun(form.transcript, form.logs, form.artifacts), logs)
    path = f"{folder.round.path}/packet/{label}/rerun"
    outcome = folder.client.call(RerunAccepted, "PUT", path, form).outcome
    folder.note_run(label, form.transcript.hash if form.transcript else None)
    return f"{outcome}. {form.no_run}" if form.no_run else outcome
