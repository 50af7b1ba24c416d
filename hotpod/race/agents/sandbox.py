"""Hotpod's bubblewrap options, for the agents whose own sandbox is missing or takes options."""

import os
import subprocess
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from launchpad.errors import MachineFault


def can_be_hidden(private: Iterable[Path], needed: Collection[Path]) -> list[Path]:
    """Return the outermost of the private paths that hold nothing which the agent needs."""
    needed = [*needed, *(each.resolve() for each in needed)]
    found = {each.resolve() for each in private if each.exists()}
    found = {each for each in found if not any(path.is_relative_to(each) for path in needed)}
    return sorted(each for each in found if found.isdisjoint(each.parents))


def bubblewrap(
    writable: Sequence[Path] = (), hidden: Sequence[Path] = (), shown: Sequence[Path] = ()
) -> list[str]:
    """Return the options of a read-only sandbox. `shown` and `writable` may be inside `hidden`."""
    options = ["--unshare-user", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"]
    options += ["--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]
    # The sockets in /run, such as Docker's, would be a way out. The name servers may be there too.
    name_servers = str(Path("/etc/resolv.conf").resolve())
    options += ["--tmpfs", "/run", "--ro-bind-try", name_servers, name_servers]
    folders = [str(path) for path in hidden if path.is_dir()]
    for path in map(str, hidden):
        options += ["--tmpfs", path] if path in folders else ["--ro-bind", os.devnull, path]
    for option, paths in [("--ro-bind", shown), ("--bind", writable)]:
        options += [word for path in paths for word in (option, str(path), str(path))]
    return options + [word for folder in folders for word in ("--remount-ro", folder)]


def require_sandbox(agent: str) -> None:
    """Raise MachineFault if bubblewrap cannot start. Each command of the agent would fail."""
    command = ["bwrap", *bubblewrap(), "--", "/bin/sh", "-c", ":"]
    tried = subprocess.run(command, capture_output=True, check=False)
    if tried.returncode:
        said = tried.stderr.decode(errors="replace").strip()
        raise MachineFault(
            "no_sandbox",
            f"The agent {agent} needs a sandbox, and bubblewrap cannot make one here: {said}",
            remedy="Allow unprivileged user namespaces on this machine.",
        )
