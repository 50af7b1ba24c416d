"""A pod's GitHub Actions workflow: writing it, and the command that it runs."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from launchpad.cli.gate import gate
from launchpad.cli.output import show
from launchpad.cli.target import connect, place_of
from launchpad.errors import Refusal
from launchpad.gate.transcript import LOCAL
from launchpad.podfile import POD_FILE, require_pod_file
from launchpad.protocol.answers import PodView
from launchpad.rulebook.phases import UNOPENED, Phase
from launchpad.starters.workflow import WORKFLOW_FILE, workflow_text


def workflow_for(folder: Path, runner: str | None) -> str:
    site = connect(place_of(folder)).site()
    if site.is_private:
        raise Refusal(
            "private_site",
            f"{site.url} is private, so it takes no pod on GitHub and needs no workflow.",
            remedy="Launch the pod on the site itself: `launchpad pod launch DIR`.",
        )
    return workflow_text(site.url, site.wheel, local_runner=runner == LOCAL)


def workflow(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", exists=True, file_okay=False)] = Path(),
    runner: Annotated[
        str | None, typer.Option(help="`local`, if the pod was launched with that runner.")
    ] = None,
) -> None:
    """It replaces the file, which a pod needs after a move to another site. Commit the file
    between rounds."""
    if runner is None and (folder / POD_FILE).is_file():
        runner = require_pod_file((folder / POD_FILE).read_bytes(), datetime.now(UTC))[0].runner
    text, path = workflow_for(folder, runner), folder / WORKFLOW_FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    show({"file": str(path)}, f"Wrote {path}.")


def actions(
    repo: Annotated[Path, typer.Option(metavar="DIR", help="The pull request's checkout.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the transcript goes.")],
    repository_id: Annotated[int, typer.Option(envvar="GITHUB_REPOSITORY_ID")],
) -> int:
    """It asks the site for the base and the runner of the pod's latest round."""
    client = connect()
    pod = client.call(PodView, "GET", f"github/repositories/{repository_id}")
    opened = [round for round in pod.rounds if round.phase not in (*UNOPENED, Phase.CANCELLED)]
    if not opened:
        raise Refusal("not_open", f"No round of {pod.slug} has opened, so there is nothing to run.")
    terms = client.round(pod.slug, opened[-1].number).terms
    return gate(repo, terms.base, terms.pod, terms.round, terms.runner, out)
