"""The command `hotpod doctor`."""

from hotpod.cli.startup import DataOption, load_site
from launchpad.cli.checkup import examine


def doctor(data: DataOption = None) -> int:
    """It exits with 1 if any of them is not healthy."""
    load_site(data)
    from hotpod.cli.doctor_checks import CHECKS

    all_healthy = True
    for finding in examine(CHECKS):
        print(finding, flush=True)
        all_healthy &= finding.is_healthy
    return 0 if all_healthy else 1
