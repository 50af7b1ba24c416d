"""Which site and round a command is about: from its arguments, the environment, or the folder."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from launchpad.client.api import Client
from launchpad.client.packet import read_note
from launchpad.client.pinned import PinnedClient
from launchpad.client.workspace import read_workspace
from launchpad.errors import Invalid, Refusal, WrongUsage
from launchpad.git.worktree import Worktree
from launchpad.home.files import read_logins
from launchpad.protocol.rounds import RoundView

PodArgument = Annotated[
    str | None, typer.Argument(help="The pod. By default, that of this folder.", show_default=False)
]
RoundArgument = Annotated[
    int | None,
    typer.Argument(
        min=1, help="By default, this folder's round, or the pod's current one.", show_default=False
    ),
]
ReasonOption = Annotated[str, typer.Option(help="Why. This is published.")]
AllowSecretsOption = Annotated[
    list[str] | None,
    typer.Option(metavar="PATH", help="Publish what looks like a secret in this file or folder."),
]


class Place(NamedTuple):
    site: str = ""
    pod: str = ""
    round: int | None = None


def place_of(folder: Path) -> Place:
    """Return the site, pod and round that `start`, `judge fetch` or `pod launch` noted here."""
    if note := read_note(folder):
        _require_own_site(note.site)
        return Place(note.site, note.pod, note.round)
    with suppress(WrongUsage, Invalid):
        worktree = Worktree.containing(folder)
        if workspace := read_workspace(worktree):
            return Place(workspace.site, workspace.pod, workspace.round)
        site, pod = (
            worktree.text("config", "--default=", f"launchpad.{key}") for key in ("site", "pod")
        )
        return Place(site, pod)
    return Place()


def _require_own_site(site: str) -> None:
    """Keep LAUNCHPAD_KEY from a site that only a file names, as a stranger may have written it."""
    is_chosen = os.environ.get("LAUNCHPAD_URL") or site.rstrip("/") in read_logins().keys
    if os.environ.get("LAUNCHPAD_KEY") and not is_chosen:
        raise WrongUsage(
            "no_site",
            f"A file in this folder names the site {site!r:.200}, where you have not logged in.",
            remedy="Set LAUNCHPAD_URL to the site that LAUNCHPAD_KEY is for.",
        )


def remember_pod(worktree: Worktree, client: Client, slug: str) -> None:
    worktree.run("config", "launchpad.site", client.url)
    worktree.run("config", "launchpad.pod", slug)


def site_url(place: Place | None = None) -> str:
    logins = read_logins()
    url = os.environ.get("LAUNCHPAD_URL") or (place or place_of(Path())).site or logins.default
    if not url:
        raise WrongUsage(
            "no_site", "No site is set.", remedy="Set LAUNCHPAD_URL, or run `launchpad login URL`."
        )
    return url


def connect(place: Place | None = None) -> PinnedClient:
    url = site_url(place)
    key = os.environ.get("LAUNCHPAD_KEY") or read_logins().keys.get(url.rstrip("/"), "")
    return PinnedClient(url, key)


def connect_to_read(url: str) -> PinnedClient:
    """Return a client for any site. It has a key only if the site is private, and the key's own."""
    client = PinnedClient(url)
    if not client.needs_a_key():
        return client
    logins = read_logins()
    own_site = os.environ.get("LAUNCHPAD_URL") or logins.default
    is_own = own_site.strip().rstrip("/") == client.url
    if key := (is_own and os.environ.get("LAUNCHPAD_KEY")) or logins.keys.get(client.url):
        return PinnedClient(client.url, key)
    raise Refusal(
        "not_authenticated",
        f"{client.url} is private, and you have no key for it.",
        remedy=f"Run `launchpad login {client.url}`, or set both LAUNCHPAD_URL and LAUNCHPAD_KEY.",
    )


def find_round(
    pod: str | None, number: int | None, folder: Path = Path(), *, urgent: bool = False
) -> tuple[PinnedClient, RoundView]:
    """Return a client and the round. Unless `urgent`, first check the site's history.

    A seal or a reveal is urgent: reading the ledger must not make it miss its deadline.
    """
    place = place_of(folder)
    client = connect(place)
    if not pod:
        pod, number = place.pod, number or place.round
    if not pod:
        raise WrongUsage(
            "no_pod",
            "No pod is named, and this folder belongs to none.",
            remedy="Name one, or go to its folder. `launchpad projects` lists the pods.",
        )
    if not urgent:
        client.follow_history(pod)
    return client, client.round(pod, number or client.pod(pod).current_round)
