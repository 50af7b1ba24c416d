"""The commands by which a creator settles a round."""

from typing import Annotated

import typer

from launchpad.cli.describe import entry_line, headline
from launchpad.cli.merging import MergeTestsOption, confirm_at_pick
from launchpad.cli.output import show
from launchpad.cli.signing import sign_pick
from launchpad.cli.target import PodArgument, RoundArgument, find_round
from launchpad.client.api import Client
from launchpad.documents import Document
from launchpad.errors import WrongUsage
from launchpad.protocol.requests import PickForm
from launchpad.protocol.rounds import EntryView, RoundView
from launchpad.rulebook.phases import Phase


def act_on_round(
    pod: str | None, round: int | None, action: str, form: Document | bytes = b""
) -> None:
    """Send one of a creator's actions, and show the round as it then is."""
    client, view = find_round(pod, round)
    _show_round(client, client.call(RoundView, "POST", f"{view.path}/{action}", form))


def _show_round(client: Client, view: RoundView, of_winner: str = "", **facts: bool) -> None:
    entries = list(client.every(EntryView, f"{view.path}/entries")) if view.settlement else []
    lines = [*headline(view), *map(entry_line, entries)]
    if of_winner and any(entry.place for entry in entries):
        lines.append(of_winner)
    show(view.as_json() | facts, *lines)


def _pick(pod: str | None, round: int | None, form: PickForm, merge_tests: bool | None) -> None:
    client, view = find_round(pod, round)
    merge, of_winner = None, ""
    if view.phase in (Phase.PICKING, Phase.RANKING_ALONE):
        first = form.order[0].agent if form.order else ""
        merge, of_winner = confirm_at_pick(client, view, first, merge_tests)
    # An older site refuses a field that it does not know, even as null.
    body = form.model_copy(update={"merge": merge}).model_dump_json(exclude_none=True)
    view = client.call(RoundView, "POST", f"{view.path}/pick", body.encode())
    _show_round(client, view, of_winner, signed=sign_pick(client, view, form))


def confirm(
    pod: PodArgument = None, round: RoundArgument = None, merge_tests: MergeTestsOption = None
) -> None:
    """`launchpad round` shows the ranking, and `launchpad pick preview` the winner's tests."""
    _pick(pod, round, PickForm(), merge_tests)


def order(
    place: Annotated[
        list[str], typer.Option(metavar="AGENT=REASON", help="Once for each entry, best first.")
    ],
    pod: PodArgument = None,
    round: RoundArgument = None,
    merge_tests: MergeTestsOption = None,
) -> None:
    """In an override each reason names a criterion, by its name or as C1, C2 and so on.
    Entries that you do not name follow, in the judges' order."""
    if without := [typed for typed in place if "=" not in typed]:
        raise WrongUsage(
            "wrong_usage", f"{without[0]!r} has no reason.", remedy="Write it as AGENT=REASON."
        )
    pairs = (typed.split("=", 1) for typed in place)
    picked = [{"agent": agent.strip(), "reason": reason} for agent, reason in pairs]
    _pick(pod, round, PickForm.checked("The order", order=picked), merge_tests)


def skip_judges(pod: PodArgument = None, round: RoundArgument = None) -> None:
    """The house re-runs the entries, and you then rank them alone with `launchpad pick order`."""
    act_on_round(pod, round, "skip-judges")


def hand_back(pod: PodArgument = None, round: RoundArgument = None) -> None:
    act_on_round(pod, round, "hand-back")
