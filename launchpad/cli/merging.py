"""Shows a creator what a winner does to the tests, and takes the confirmation to merge it."""

import sys
from typing import Annotated

import typer

from launchpad.cli.describe import headline
from launchpad.cli.output import show, tell, wants_json
from launchpad.cli.target import PodArgument, RoundArgument, find_round
from launchpad.client.api import Client
from launchpad.errors import NotFound, Refusal
from launchpad.protocol.requests import MergeForm
from launchpad.protocol.rounds import MergePreview, RoundView

MergeTestsOption = Annotated[
    bool | None,
    typer.Option(
        "--merge-tests/--no-merge-tests",
        help="Merge a winner that changes tests. By default a terminal asks; otherwise it waits.",
        show_default=False,
    ),
]


def preview(
    pod: PodArgument = None,
    round: RoundArgument = None,
    agent: Annotated[str, typer.Option(help="By default the winner, or the judges' first.")] = "",
) -> None:
    """It lists the files that later checks would take from the base, and changes nothing."""
    client, view = find_round(pod, round)
    found = client.call(MergePreview, "GET", f"{view.path}/merge", agent=agent)
    show(found.as_json(), *preview_lines(found))


def merge(
    pod: Annotated[str, typer.Argument(help="The pod.")],
    round: Annotated[int, typer.Argument(min=1, help="The round.")],
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, even on a terminal.")] = False,
) -> None:
    """Use it for a winner that waits because it changes tests. `launchpad pick preview` lists
    the changes."""
    client, view = find_round(pod, round)
    found = client.call(MergePreview, "GET", f"{view.path}/merge")
    tell("\n".join(preview_lines(found)))
    if found.confirmation and not yes and _is_interactive():
        _ask("Merge it?", "The winner goes on waiting.")
    form = MergeForm(confirmation=found.confirmation)
    view = client.call(RoundView, "POST", f"{view.path}/merge", form)
    show(
        view.as_json(), *headline(view), "The site is merging it. `launchpad pod pull` fetches it."
    )


def confirm_at_pick(
    client: Client, view: RoundView, agent: str, merge_tests: bool | None
) -> tuple[str | None, str]:
    """Return the confirmation to send with the pick, and what will then become of the winner."""
    fetch = "`launchpad pod pull` fetches the winner, and says if you must merge it."
    try:
        found = client.call(MergePreview, "GET", f"{view.path}/merge", agent=agent)
    except NotFound:  # There is no such winner, and the pick will say why.
        return None, fetch
    if found.obstacle:
        return None, f"{found.obstacle} {fetch}"
    if found.tests.files:
        tell("\n".join(preview_lines(found)))
        if merge_tests is None and _is_interactive():
            _ask("Settle the round, and merge it?", "To settle only, add --no-merge-tests.")
        elif not merge_tests:
            return (
                None,
                f"The winner waits: `launchpad pod merge {view.pod} {view.number}` merges it.",
            )
    confirmation = found.confirmation if found.tests.files else None
    return confirmation, "The site is merging the winner. `launchpad pod pull` fetches it."


def preview_lines(found: MergePreview) -> list[str]:
    if found.obstacle:
        return [f"The site cannot merge the entry of {found.agent}. {found.obstacle}"]
    if not found.tests.files:
        return [f"The entry of {found.agent} changes no test that checks take from the base."]
    return [
        f"The entry of {found.agent} changes tests that later checks take from the base:",
        *(f"  {change:8}{path}" for change, path in found.tests.files),
    ]


def _is_interactive() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty() and not wants_json.get()


def _ask(question: str, remedy: str) -> None:
    if not typer.confirm(question, err=True):
        raise Refusal("not_confirmed", "Nothing was changed.", remedy=remedy)
