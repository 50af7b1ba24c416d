"""The `launchpad judge auto` command."""

import json
import os
from contextlib import suppress
from typing import Annotated, Any

import httpx
from typer import Option

from launchpad.auto_judge.ballot import ballot_by, holds_automated_ballot
from launchpad.auto_judge.brief import verified_brief
from launchpad.auto_judge.endpoint import KEY_VARIABLE, Endpoint
from launchpad.auto_judge.scoring import LEAST_CHARACTERS, Scorer
from launchpad.cli.describe import announcement_lines
from launchpad.cli.judge_packet import FolderOption, open_packet, send
from launchpad.cli.judge_rerun import DEFAULT_JOBS, JobsOption, rerun_what_is_left
from launchpad.cli.output import show, tell
from launchpad.cli.target import PodArgument, RoundArgument
from launchpad.client.packet import BALLOT, PacketFolder
from launchpad.errors import MachineFault, Refusal, WrongUsage
from launchpad.protocol.judging import Packet
from launchpad.rulebook.case import Outcome


def auto(
    endpoint: Annotated[
        str,
        Option(
            metavar="URL",
            envvar="LAUNCHPAD_MODEL_URL",
            help="An OpenAI-compatible API, such as http://127.0.0.1:8080/v1.",
        ),
    ],
    model: Annotated[
        str, Option(metavar="NAME", envvar="LAUNCHPAD_MODEL", help="This name is published.")
    ],
    pod: PodArgument = None,
    round: RoundArgument = None,
    folder: FolderOption = None,
    no_send: Annotated[
        bool, Option("--no-send", help=f"Write {BALLOT} for you to read, and stop.")
    ] = False,
    characters: Annotated[
        int, Option(min=LEAST_CHARACTERS, help="The most that the model reads of one entry.")
    ] = 100_000,
    options: Annotated[
        str, Option(metavar="JSON", help='Extra request fields, as in {"temperature": 0}.')
    ] = "{}",
    timeout: Annotated[int, Option(min=1, help="Seconds to wait for one answer.")] = 600,
    allow_no_run: Annotated[
        bool, Option("--allow-no-run", help="Go on without entries that could not be run.")
    ] = False,
    jobs: JobsOption = DEFAULT_JOBS,
) -> None:
    """The endpoint's key, if it needs one, is read from LAUNCHPAD_MODEL_KEY. Any failure sends no
    ballot. Run it again to go on: finished re-runs and valid answers are kept."""
    key = os.environ.pop(KEY_VARIABLE, "").strip()  # Taken out, so that no child process has it.
    asked = Endpoint(_url(endpoint), model.strip(), key, _options(options), timeout)
    packet_folder, packet = open_packet(pod, round, folder)
    view, path = packet_folder.round, packet_folder.path / BALLOT
    if packet.seat == "answered" and holds_automated_ballot(packet_folder) and not no_send:
        return send(view.pod, view.number, packet_folder.path)  # Its receipt may have been lost.
    _require_blank_seat(packet_folder, packet)
    announced = "\n".join(announcement_lines(view, view.announcements)).strip()
    scorer = Scorer(
        asked, view.title, verified_brief(view), characters, path.with_name("engine"), announced
    )

    packet, _ = rerun_what_is_left(packet_folder, packet, jobs)
    if not (allow_no_run or packet.reran_first):
        _require_all_run(packet)
    ballot = ballot_by(scorer, packet_folder, packet, tell)
    path.write_text(ballot.model_dump_json(indent=2) + "\n", encoding="utf-8")
    if not no_send:
        return send(view.pod, view.number, packet_folder.path)
    return show(
        {"file": str(path.resolve()), "ballot": ballot.as_json()},
        f"The ballot is in {path}. `launchpad judge send` in that folder sends it.",
    )


def _url(text: str) -> httpx.URL:
    try:
        return httpx.URL(text.strip())
    except httpx.InvalidURL:
        raise WrongUsage(
            "bad_endpoint", "The endpoint is not a URL.", remedy="Write it as https://HOST/v1."
        ) from None


def _options(text: str) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(options := json.loads(text), dict):
            return options
    raise WrongUsage(
        "wrong_usage",
        "--options is not a JSON object.",
        remedy="""Write it as --options '{"temperature": 0}'.""",
    )


def _require_blank_seat(folder: PacketFolder, packet: Packet) -> None:
    """Refuse a closed seat or a ballot in progress, before anything is run or paid for."""
    if packet.seat != "seated":
        raise Refusal(
            "seat_closed",
            f"Your seat in this round is {packet.seat}, and takes no ballot.",
            remedy="`launchpad judge queue` lists the rounds that wait for you.",
        )
    if not folder.site_draft().ballot.is_blank:
        raise Refusal(
            "ballot_begun",
            f"You have begun a ballot at {folder.workspace_url}",
            remedy="Finish it there, or clear it and run this again.",
        )
    if not (holds_automated_ballot(folder) or folder.read_draft().is_blank):
        raise Refusal(
            "ballot_begun",
            f"You have begun a ballot in {folder.path / BALLOT}, and it is not overwritten.",
            remedy="Finish and send it, or move it away and run this again.",
        )


def _require_all_run(packet: Packet) -> None:
    """Refuse to go on if an entry could not be run. The ballot is final, and would omit it."""
    unrun = [e.label for e in packet.entries if e.outcome == Outcome.NO_RUN and not e.withheld]
    if unrun:
        raise MachineFault(
            "not_all_run",
            f"This machine could not run {', '.join(unrun)}. No ballot was sent.",
            remedy="Fix the cause and run this again, or go on with --allow-no-run.",
        )
