"""The `launchpad judge draft` command."""

from enum import StrEnum
from typing import Annotated

import typer

from launchpad.auto_judge.ballot import holds_automated_ballot
from launchpad.cli.judge_packet import FolderOption, open_packet
from launchpad.cli.output import show
from launchpad.cli.target import PodArgument, RoundArgument
from launchpad.client.packet import BALLOT, PacketFolder
from launchpad.errors import Refusal
from launchpad.protocol.drafts import BallotDraft, DraftForm, DraftView

OTHER_BALLOT = "ballot.other.json"


class Side(StrEnum):
    FILE = "file"
    SITE = "site"


def draft(
    pod: PodArgument = None,
    round: RoundArgument = None,
    folder: FolderOption = None,
    keep: Annotated[Side | None, typer.Option(help="Which to keep, if both have changed.")] = None,
) -> None:
    """The one that has changed since the two were last shared replaces the other."""
    packet_folder, packet = open_packet(pod, round, folder)
    if holds_automated_ballot(packet_folder):
        raise Refusal(
            "engine_ballot",
            f"{BALLOT} is the automated judge's, and a draft cannot hold its model's output.",
            remedy="Send it with `launchpad judge send`, or delete it to judge by hand.",
        )
    in_file, on_site = packet_folder.read_draft(), packet_folder.site_draft()
    for_file = packet_folder.fitted(on_site.ballot, packet)
    last = packet_folder.last_shared()
    file_changed = not in_file.is_blank and in_file != last.ballot
    site_changed = on_site.version != last.version

    if in_file in (on_site.ballot, for_file):
        packet_folder.note_shared(on_site.version, in_file)
        _report(packet_folder, None, f"{BALLOT} and the site's draft are the same.")
    elif file_changed and site_changed and not keep:
        packet_folder.write_draft(for_file, OTHER_BALLOT)
        raise Refusal(
            "stale_draft",
            f"Both {BALLOT} and the site's draft have changed. Neither was overwritten.",
            remedy=f"The site's is in {OTHER_BALLOT}. Choose with `--keep file` or `--keep site`.",
        )
    elif keep == Side.FILE or (file_changed and not keep):
        if site_changed:
            packet_folder.write_draft(for_file, OTHER_BALLOT)
        _upload(packet_folder, in_file, on_site.version)
    elif on_site.version:
        if file_changed:
            packet_folder.write_draft(in_file, OTHER_BALLOT)
        packet_folder.write_draft(for_file)
        packet_folder.note_shared(on_site.version, for_file)
        _report(packet_folder, Side.SITE, f"{BALLOT} now holds the site's draft.")
    else:
        _report(packet_folder, None, f"Nothing is written yet, in {BALLOT} or on the site.")


def _upload(folder: PacketFolder, ballot: BallotDraft, version: int) -> None:
    form = DraftForm(version=version, ballot=ballot)
    saved = folder.client.call(DraftView, "PUT", f"{folder.round.path}/draft", form)
    folder.note_shared(saved.version, ballot)
    _report(folder, Side.FILE, f"The site's draft now holds {BALLOT}.")


def _report(folder: PacketFolder, kept: Side | None, summary: str) -> None:
    show(
        {"kept": kept, "version": folder.last_shared().version, "url": folder.workspace_url},
        summary,
        f"Your workspace is at {folder.workspace_url}",
    )
