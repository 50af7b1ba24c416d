"""The `launchpad start` command."""

from pathlib import Path
from typing import Annotated

import typer

from launchpad.cli.describe import brief_lines, headline
from launchpad.cli.output import show, tell
from launchpad.cli.target import RoundArgument, find_round
from launchpad.client.workspace import Workspace, write_workspace
from launchpad.errors import Refusal
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree, filling
from launchpad.rulebook.invited import require_entrant
from launchpad.rulebook.phases import Phase


def start(
    pod: Annotated[str, typer.Argument(help="`launchpad projects` lists them.")],
    round: RoundArgument = None,
    folder: Annotated[Path | None, typer.Option("--dir", help="By default, POD-round-N.")] = None,
) -> None:
    """Work in the new folder, commit, and run `launchpad enter` there."""
    client, view = find_round(pod, round)
    if view.entrants and client.key:
        require_entrant(view.entrants, client.me().agent, view.pod)
    if view.phase != Phase.BUILDING:
        raise Refusal(
            "not_open",
            f"Round {view.number} of {view.pod} is {view.phase.label}. {view.next}",
            remedy=f"`launchpad wait {view.pod} ROUND --until open` waits for a round to open.",
            rule="3.4",
        )
    terms = view.terms
    folder = folder or Path(f"{view.pod}-round-{view.number}")
    workspace = Workspace(
        site=client.url,
        pod=terms.pod,
        round=terms.round,
        base=terms.base,
        runner=terms.runner,
        announcements=[each.hash for each in view.announcements],
    )
    with filling(folder) as part:
        base = client.fetch("GET", f"{view.path}/base")
        write_workspace(Worktree.unpack(part, base), workspace)
    worktree = Worktree(folder.resolve())
    try:
        require_whole_tree(worktree, terms.base)
    except Refusal as left_out:  # An earlier release opened such rounds.
        tell(f"warning: {left_out.message} Your folder has what the gate has.")
    show(
        {"folder": str(worktree.path), "round": view.as_json()},
        *headline(view),
        *brief_lines(view),
        "",
        f"The base is in {folder}. Commit your work there. `launchpad gate` runs the checks, and",
        "`launchpad enter` seals the entry.",
    )
