"""Finds out whether bubblewrap works here, nested as the local runner needs it."""

import shutil
from functools import cache
from pathlib import Path

from launchpad.errors import MachineFault
from launchpad.gate.jobs import Job, run_job
from launchpad.gate.runners.local import LocalRunner

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")

INSTALL = "Install bubblewrap 0.7 or later: `sudo apt-get install bubblewrap`."
APPARMOR = (
    "AppArmor restricts user namespaces here. Allow them to bubblewrap alone, as Ubuntu does from"
    " 25.04: `sudo apt-get install apparmor-profiles`, then"
    " `sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/`, then"
    " `sudo apparmor_parser --replace /etc/apparmor.d/bwrap-userns-restrict`."
)
NAMESPACES = (
    "It needs bubblewrap 0.7 or later, and user namespaces for ordinary users:"
    " `sysctl user.max_user_namespaces` must be above 0. Most containers forbid them."
)


def probe_local_sandbox() -> MachineFault | None:
    if not (bwrap := shutil.which("bwrap")):
        return MachineFault("no_sandbox", "The local runner needs bubblewrap.", remedy=INSTALL)
    try:
        _start_once(bwrap)
    except MachineFault as fault:
        return MachineFault("no_sandbox", fault.message, remedy=_remedy())
    return None


def _remedy() -> str:
    restricted = APPARMOR_SWITCH.exists() and APPARMOR_SWITCH.read_text().strip() == "1"
    return APPARMOR if restricted else NAMESPACES


@cache  # Only a success is remembered, so a cure takes effect without a restart.
def _start_once(bwrap: str) -> None:
    with run_job(LocalRunner(), Job(["true"])):
        pass
