"""The command `hotpod doctor`."""

from itertools import chain
from typing import Annotated

from typer import Option

from hotpod.cli.startup import DataOption, load_site
from launchpad.cli.checkup import examine


def doctor(
    data: DataOption = None,
    drand: Annotated[
        bool, Option("--try-drand", help="Ask each relay, then lock a file and open it.")
    ] = False,
    image: Annotated[
        bool, Option("--try-image", help="Pull the default image, and run programs in it.")
    ] = False,
    github: Annotated[
        str | None,
        Option(
            "--try-github",
            metavar="OWNER/NAME",
            help="Fork a spare repository, run the gate in its Actions, and merge into it.",
        ),
    ] = None,
) -> int:
    """It exits with 1 if any of them is not healthy. With --try options, only those trials run."""
    load_site(data)
    from hotpod.cli.doctor_checks import CHECKS
    from hotpod.cli.doctor_trials import try_drand, try_github, try_image

    trials = [try_drand()] if drand else []
    trials += [try_image()] if image else []
    trials += [try_github(github)] if github is not None else []
    all_healthy = True
    for finding in chain(*trials or [examine(CHECKS)]):
        print(finding, flush=True)
        all_healthy &= finding.is_healthy
    return 0 if all_healthy else 1
