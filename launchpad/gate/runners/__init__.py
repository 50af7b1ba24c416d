"""The two kinds of sandbox: a container of a pinned image, or bubblewrap on this machine."""

import os
import sys

from launchpad.errors import MachineFault
from launchpad.gate.runners.local import LocalRunner
from launchpad.gate.runners.probe import probe_local_sandbox
from launchpad.gate.sandbox import Runner
from launchpad.gate.transcript import LOCAL, runner_spec

__all__ = ["Runner", "local_sandbox_fault", "open_runner", "trusted_trees"]


def open_runner(name: str) -> Runner:
    """Return a runner that is ready for use. An image is pulled first if it is missing."""
    if runner_spec(name).image != LOCAL:
        from launchpad.gate.runners.container import ContainerRunner

        return ContainerRunner(name)
    if (fault := local_sandbox_fault()) and not trusted_trees():
        raise fault
    return LocalRunner()


def local_sandbox_fault() -> MachineFault | None:
    """Return the reason why the local runner cannot work on this machine, or None."""
    if sys.platform == "linux":
        return probe_local_sandbox()
    return MachineFault(
        "no_sandbox",
        "The local runner needs Linux.",
        remedy="Use a Linux machine or virtual machine, or a pod whose runner is an image.",
    )


def trusted_trees() -> set[str]:
    """Return the demo's own trees, which may run with no sandbox on a machine without one."""
    return set(filter(None, os.environ.get("LAUNCHPAD_TRUSTED_TREES", "").split(",")))
