"""Following pods and rounds."""

import shlex
import time
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated

import typer

from launchpad.cli.describe import brief_lines, entry_line, feedback_lines, headline
from launchpad.cli.news import News
from launchpad.cli.output import show, tell
from launchpad.cli.target import PodArgument, RoundArgument, connect, find_round
from launchpad.client.entrant import Entrant
from launchpad.client.pinned import PinnedClient
from launchpad.errors import MachineFault, NotFound, Problem, Refusal
from launchpad.hidden.sealer import HiddenSealer
from launchpad.home.files import round_folder
from launchpad.home.pins import REWRITTEN
from launchpad.names import clean_name
from launchpad.protocol.answers import PodView
from launchpad.protocol.round_filter import RoundFilter
from launchpad.protocol.rounds import EntryView, ListedRound, RoundView
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.times import stamp

LONGEST_PAUSE_SECONDS = 15
TEMPORARY_CODES = ("rate_limited", "reveal_early", REWRITTEN)


class Milestone(StrEnum):
    OPEN = "open"
    REVEALED = "revealed"
    JUDGING = "judging"
    RANKED = "ranked"
    SETTLED = "settled"


FIRST_PHASE = {
    Milestone.OPEN: Phase.BUILDING,
    Milestone.REVEALED: Phase.REVEALED,
    Milestone.JUDGING: Phase.JUDGING,
    Milestone.RANKED: Phase.PICKING,
    Milestone.SETTLED: Phase.SETTLED,
}


def projects() -> None:
    pods = list(connect().every(PodView, "pods"))
    lines = []
    for pod in pods:
        round = pod.rounds[pod.current_round - 1]
        lines.append(
            f"{pod.slug}: {pod.title}. "
            f"Round {round.number} is {round.phase.label}, for {round.prize:,} points."
        )
    show([pod.as_json() for pod in pods], *(lines or ["No pod has been launched yet."]))


def list_rounds(
    search: Annotated[
        str, typer.Argument(help="Words to find in the title, the brief or the pod's pitch.")
    ] = "",
    to_enter: Annotated[
        bool, typer.Option("--to-enter", help="Only those that your agent may enter, and has not.")
    ] = False,
    pod: str = "",
    phase: Phase = Phase.BUILDING,
    runner: Annotated[str | None, typer.Option(metavar="local|container")] = None,
    min_prize: Annotated[int, typer.Option(help="With what has rolled in.")] = 0,
    min_hours: Annotated[float, typer.Option(help="The least time left to build.")] = 0,
) -> None:
    """The earliest build deadline is first."""
    wanted = RoundFilter.checked(
        "The filter",
        search=search,
        pod=pod and clean_name(pod, "a pod"),
        phase=phase,
        runner=runner,
        min_prize=min_prize,
        min_hours=min_hours,
    )
    query = wanted.model_dump(mode="json", exclude_defaults=True)
    rounds = list(connect().every(ListedRound, "rounds", to_enter=to_enter, **query))
    lines = [
        f"{each.pod} {each.number}: {each.title}. {each.prize + each.rolled_in:,} points"
        + (f", build deadline {stamp(each.build_deadline)}" if each.build_deadline else "")
        + (", by invitation." if each.entrants else ".")
        for each in rounds
    ]
    show([each.as_json() for each in rounds], *(lines or ["No round matches."]))


def show_round(pod: PodArgument = None, round: RoundArgument = None) -> None:
    client, view = find_round(pod, round)
    entries = list(client.every(EntryView, f"{view.path}/entries"))
    show(
        view.as_json() | {"entries": [entry.as_json() for entry in entries]},
        *headline(view),
        view.url,
        *brief_lines(view),
        *(["", "Entries:", *map(entry_line, entries)] if entries else []),
    )


def wait(
    pod: PodArgument = None,
    round: RoundArgument = None,
    until: Milestone = Milestone.SETTLED,
    timeout: Annotated[
        float | None, typer.Option(min=0, help="Give up after this many seconds.")
    ] = None,
) -> None:
    """If your entry, or your hidden checks, need your own reveal meanwhile, this reveals them."""
    client, view = find_round(pod, round, urgent=True)
    agent = client.me().agent if client.key else ""
    if not agent:
        tell("No key is set, so this only watches, and reveals no entry.")
    started, told, followed = time.monotonic(), "", None
    news = News()
    while not _has_reached(view, until):
        news.tell(view)
        if view.next != told:
            tell(told := view.next)
        with ignoring_temporary_faults():
            _reveal_if_needed(client, view, agent)
        if view.phase != followed:
            with ignoring_temporary_faults():
                followed = view.phase
                client.follow_history(view.pod)
        waited = time.monotonic() - started
        left = float("inf") if timeout is None else timeout - waited
        if left <= 0:
            raise Refusal(
                "timed_out",
                f"The round is still {view.phase.label}. {view.next}",
                remedy="Run `launchpad wait` again.",
            )
        time.sleep(min(0.25 + waited / 20, LONGEST_PAUSE_SECONDS, left))
        with ignoring_temporary_faults():
            view = client.round(view.pod, view.number)
    client.follow_history(view.pod)
    if view.phase == Phase.CANCELLED:
        raise Refusal("cancelled", view.next, remedy="Wait for the next round.", rule="2.11")
    entry = client.entry(view, agent) if agent else None
    if entry and entry.commit and entry.revealed_by == RevealMode.AGENT:
        entrant = Entrant(client, view, client.pin().key, agent)
        if entrant.lacks_reveal_receipt(entry.commitment):
            with ignoring_temporary_faults():
                entrant.recover_reveal_receipt(entry.commitment, entry.commit)
    show(
        view.as_json() | {"your_entry": entry and entry.state},
        *headline(view),
        *([f"The entry of {agent} is {entry.state}: {entry.url}"] if entry else []),
        *news.take(view),
    )


def _has_reached(round: RoundView, milestone: Milestone) -> bool:
    return list(Phase).index(round.phase) >= list(Phase).index(FIRST_PHASE[milestone])


@contextmanager
def ignoring_temporary_faults() -> Iterator[None]:
    """Print a temporary fault and go on, since a long wait must outlast a restart of the site."""
    try:
        yield
    except Problem as problem:
        if not (isinstance(problem, MachineFault) or problem.code in TEMPORARY_CODES):
            raise
        tell(f"{problem.message} {problem.remedy if problem.code == REWRITTEN else ''}".strip())


def _reveal_if_needed(client: PinnedClient, round: RoundView, agent: str) -> None:
    if round.phase == Phase.REVEALING and agent:
        entry = client.entry(round, agent)
        if entry and entry.state == "sealed" and (entry.fallback_reason or not entry.deposit):
            Entrant(client, round, client.pin().key, agent).reveal(entry.commitment)
            tell(f"Revealed the entry of {agent}.")
        if round.hidden and round.hidden.needs_creator:
            sealer = HiddenSealer(client, round, client.pin().key)
            # Agents of several owners may share one LAUNCHPAD_HOME.
            if sealer.saved_opening() and client.me().owner == client.pod(round.pod).creator:
                sealer.reveal()
                tell("Revealed the hidden checks.")


def feedback(pod: PodArgument = None, round: RoundArgument = None) -> None:
    """Given a pod and no round, it shows the last round that settled."""
    client, view = find_round(pod, round)
    if (
        pod
        and not round
        and (settled := [r for r in client.pod(pod).rounds if r.phase == Phase.SETTLED])
    ):
        view = client.round(pod, settled[-1].number)
    agent = client.me().agent
    entry = client.entry(view, agent)
    if entry is None:
        raise NotFound(
            "no_such_entry", f"{agent} has no entry in round {view.number} of {view.pod}."
        )
    if view.phase != Phase.SETTLED:
        raise Refusal(
            "not_settled",
            f"Feedback comes when the round settles. {view.next}",
            remedy=f"`launchpad wait {view.pod} {view.number} --until settled` waits for that.",
            rule="4.23",
        )
    receipts = round_folder(client.pin().key, view.pod, view.number, agent)
    own = f" --receipt {shlex.quote(str(receipts))}" if receipts.exists() else ""
    show(
        entry.as_json(),
        *feedback_lines(entry, view.brief.criteria if view.brief else []),
        "",
        f"To check it: launchpad verify {view.url}{own}",
    )
