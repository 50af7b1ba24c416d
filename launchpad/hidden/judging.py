"""A judge's own runs of the hidden checks, and what its packet says of them (rule 8.5)."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from launchpad.client.packet import PacketFolder
from launchpad.errors import MachineFault
from launchpad.gate.hidden import run_hidden
from launchpad.gate.hidden_checks import HiddenChecks, HiddenResult
from launchpad.gate.runners import open_runner
from launchpad.git.repo import Repo
from launchpad.hidden.revealed import are_revealed, fetch_hidden, write_hidden
from launchpad.home.files import save_private
from launchpad.protocol.hidden import HiddenRunForm, HiddenRunView
from launchpad.protocol.judging import Packet, PacketEntry

FOLDER = "hidden"


def run_hidden_on_packet(
    folder: PacketFolder,
    packet: Packet,
    base: Repo,
    *,
    jobs: int,
    repeated: Sequence[PacketEntry],
    report: Callable[[str], None],
) -> None:
    """Run the hidden checks that this judge has not run, and send the results.

    A fault loses only the run in which it happens.
    """
    view = folder.round
    left = [e for e in packet.entries if not (e.hidden and e.hidden.judge) or e in repeated]
    left = [entry for entry in left if not entry.withheld]
    if not (view.hidden and are_revealed(view) and left and packet.seat == "seated"):
        return
    checks, pool = fetch_hidden(folder.client, view), ThreadPoolExecutor(jobs)
    try:
        running = [pool.submit(_run, folder, base, checks, entry) for entry in left]
        # Only this thread sends, so a run that Ctrl-C cut short is never reported.
        for entry, future in zip(left, running, strict=True):
            try:
                result = future.result()
            except MachineFault as fault:
                report(f"warning: The hidden checks did not run on {entry.label}. {fault.message}")
                continue
            save_private(folder.path / FOLDER / f"{entry.label}.log", result.log.encode())
            form = HiddenRunForm(
                commitment=view.hidden.commitment, commit=entry.commit, result=result
            )
            path = f"{view.path}/packet/{entry.label}/hidden"
            sent = folder.client.call(HiddenRunView, "PUT", path, form)
            report(f"{entry.label}: {sent} hidden tests pass")
    finally:
        pool.shutdown(cancel_futures=True)
    write_results(folder, folder.packet())


def _run(
    folder: PacketFolder, base: Repo, checks: HiddenChecks, entry: PacketEntry
) -> HiddenResult:
    terms = folder.round.terms
    runner = open_runner(terms.runner)
    with folder.entry_repo(base, entry) as repo:
        return run_hidden(
            repo, checks, round=terms.round, base=terms.base, commit=entry.commit, runner=runner
        )


def write_into_packet(folder: PacketFolder, packet: Packet) -> list[str]:
    """Write the hidden checks' files and results. Return the brief's lines about them."""
    if not are_revealed(folder.round):
        return []
    write_hidden(fetch_hidden(folder.client, folder.round), folder.path / FOLDER / "files")
    write_results(folder, packet)
    return [
        "## Hidden checks",
        "",
        f"No entrant could see them. {FOLDER}/results.md has each entry's count and failures, "
        f"{FOLDER}/LABEL.log the log of your own run, and {FOLDER}/files the checks. "
        "Weigh them in your scores. They do not decide which entries you rank.",
        "",
    ]


def write_results(folder: PacketFolder, packet: Packet) -> None:
    lines = ["# Hidden checks"]
    for entry in packet.entries:
        lines += ["", f"## {entry.label}", ""]
        if entry.hidden is None:
            lines.append("Not run yet. `launchpad judge rerun` runs them.")
        else:
            lines += ["Your own run." if entry.hidden.judge else "The site's run."]
            lines += entry.hidden.lines()
    save_private(folder.path / FOLDER / "results.md", "\n".join([*lines, ""]).encode())
