"""Exchanging commits with the site's built-in forge."""

from pathlib import Path
from typing import Annotated

import typer

from launchpad import limits
from launchpad.cli.describe import headline
from launchpad.cli.output import show
from launchpad.cli.signing import publish_key
from launchpad.cli.target import AllowSecretsOption, connect, place_of, remember_pod
from launchpad.client.api import Client, pod_path
from launchpad.errors import Refusal, WrongUsage
from launchpad.gate.runners.images import RUNNER_HELP, pin_runner
from launchpad.git.bundles import read_bundle
from launchpad.git.histories import bundle_within
from launchpad.git.secret_scan import refuse_secrets, secrets_in_history
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree, is_unused
from launchpad.protocol.answers import PodChange, PodView

FolderArgument = Annotated[Path, typer.Argument(metavar="[DIR]", help="The pod's checkout.")]
PodOption = Annotated[
    str | None, typer.Option(help="By default, the pod that DIR was launched as.")
]


def launch(
    folder: FolderArgument = Path(),
    slug: Annotated[
        str, typer.Option(help="The pod's name in addresses. By default, from its title.")
    ] = "",
    runner: Annotated[
        str | None, typer.Option(help=f"If the pod file names none: {RUNNER_HELP}")
    ] = None,
    github: Annotated[
        str, typer.Option(metavar="OWNER/NAME", help="The pod lives in this repository.")
    ] = "",
    allow_secrets_in: AllowSecretsOption = None,
) -> None:
    """HEAD becomes the default branch on the site, public with all its history. With --github,
    the site follows that repository instead, and you push to it with git."""
    client = connect(place_of(folder))
    query = {"slug": slug}
    if runner:
        query["runner"] = pin_runner(runner, folder if github else Worktree.containing(folder).path)
    if github:
        change = client.call(PodChange, "POST", "pods", b"", github=github, **query)
    else:
        worktree = Worktree.containing(folder)
        bundle = _bundle_of_head(worktree, None, allow_secrets_in)
        change = client.call(PodChange, "POST", "pods", bundle, **query)
        remember_pod(worktree, client, change.pod.slug)
    publish_key(client, "account")
    _show_change(client, change, f"Launched {change.pod.slug}: {change.pod.url}")


def push(
    folder: FolderArgument = Path(),
    pod: PodOption = None,
    allow_secrets_in: AllowSecretsOption = None,
) -> None:
    """Rounds whose briefs are not yet published follow the pod file."""
    worktree = Worktree.containing(folder)
    client, view = _find_pod(folder, pod)
    if not worktree.is_ancestor(view.head, "HEAD"):
        raise Refusal(
            "not_fast_forward",
            f"The default branch of {view.slug} has commits that HEAD lacks.",
            remedy="Run `launchpad pod pull`, then push again.",
        )
    bundle = _bundle_of_head(worktree, view.head, allow_secrets_in)
    change = client.call(PodChange, "PUT", f"{pod_path(view.slug)}/repository", bundle)
    _show_change(client, change, f"The default branch of {view.slug} is at {change.pod.head[:12]}.")


def pull(folder: FolderArgument = Path(), pod: PodOption = None) -> None:
    """It makes a checkout if DIR is new. A winner that waits for you is fetched, not merged."""
    client, view = _find_pod(folder, pod)
    bundle = client.fetch("GET", f"{pod_path(view.slug)}/repository")
    is_new = is_unused(folder)
    worktree = Worktree.from_bundle(folder, bundle) if is_new else Worktree.containing(folder)
    worktree.require_committed()
    head = worktree.resolve("HEAD") if is_new else read_bundle(worktree, bundle)
    worktree.run("update-ref", "refs/remotes/hotpod/main", head)
    if worktree.attempt("merge", "--no-edit", "hotpod/main").returncode:
        raise Refusal(
            "merge_needed",
            "git could not merge the site's default branch, hotpod/main, by itself.",
            remedy="See `git status`. Finish `git merge hotpod/main`, then push.",
        )
    remember_pod(worktree, client, view.slug)

    lines, winners = [f"{worktree.path} has the default branch, {head[:12]}."], []
    for round in (round for round in view.rounds if round.merge == "needs_creator"):
        branch = f"hotpod/winner-{round.number}"
        agent = round.picked or round.winner
        path = f"{pod_path(view.slug)}/rounds/{round.number}/entries/{agent}/entry.bundle"
        try:
            _fetch_as(worktree, branch, client.fetch("GET", path))
        except Refusal as withheld:
            lines.append(f"The winner of round {round.number} was not fetched. {withheld.message}")
            continue
        winners.append(branch)
        lines.append(
            f"The winner of round {round.number} waits for you as {branch}. Review it. If it waits "
            f"only for its tests, `launchpad pod merge {view.slug} {round.number}` merges it; "
            f"otherwise `git merge {branch}` and `launchpad pod push` do. "
            f"Or run `launchpad pod decline {view.slug} {round.number} --reason ...`."
        )
    lines += [
        f"The site is still merging the winner of round {round.number}. Pull again in a moment."
        for round in view.rounds
        if round.merge == "pending"
    ]
    show({"head": head, "winners_to_merge": winners}, *lines)


def _find_pod(folder: Path, pod: str | None) -> tuple[Client, PodView]:
    place = place_of(folder)
    if not (pod or place.pod):
        raise WrongUsage("no_pod", f"{folder} belongs to no pod yet.", remedy="Name it with --pod.")
    client = connect(place)
    return client, client.pod(pod or place.pod)


def _bundle_of_head(worktree: Worktree, base: str | None, allowed: list[str] | None) -> bytes:
    worktree.require_committed()
    head = worktree.resolve("HEAD")
    require_whole_tree(worktree, head)
    bundle = bundle_within(
        worktree, head, base, limit=limits.REPOSITORY_BYTES, what="The repository"
    )
    refuse_secrets(secrets_in_history(worktree, head, base), allowed)
    return bundle


def _fetch_as(worktree: Worktree, branch: str, bundle: bytes) -> str:
    commit = read_bundle(worktree, bundle)
    worktree.run("update-ref", f"refs/remotes/{branch}", commit)
    return commit


def _show_change(client: Client, change: PodChange, summary: str) -> None:
    round = client.round(change.pod.slug, change.pod.current_round)
    show(
        change.as_json(),
        summary,
        *change.notes,
        *headline(round),
    )
