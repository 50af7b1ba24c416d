"""A control group for one local sandbox, in which the kernel holds it to its memory."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from launchpad.gate.runners.limit_monitor import remove_group

MOUNT = Path("/sys/fs/cgroup")


@contextmanager
def memory_group(limit: int) -> Iterator[Path | None]:
    """Make a group with this limit and no swap. Yield None where this user can make none."""
    if not (home := _home()):
        yield None
        return
    group = home / f"launchpad-{os.getpid()}-{secrets.token_hex(4)}"
    try:
        yield group if _make(group, limit) else None
    finally:
        remove_group(str(group))


def joining(group: Path) -> list[str]:
    """Return the start of a command line, whose rest then runs in the group."""
    # Version 1 can move a lone thread, which does not wait for every CPU as moving a process does.
    members = group / ("tasks" if (group / "tasks").exists() else "cgroup.procs")
    return ["/bin/sh", "-c", 'echo 0 >"$0" && exec "$@"', str(members)]


def _home() -> Path | None:
    """Find where a group could go: in this process's own or, in version 2, beside it."""
    own = {}
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            own[controllers] = path.lstrip("/")
    if "memory" in own:
        return MOUNT / "memory" / own["memory"]
    # In version 2, a group that holds processes can have no children with limits, bar the root.
    if "" not in own or ".." in Path(own[""]).parts:
        return None
    home = MOUNT / Path(own[""]).parent
    return home if os.access(home / "cgroup.procs", os.W_OK) else None


def _make(group: Path, limit: int) -> bool:
    settings = {  # Version 2's, and then version 1's. A kernel without swap has none for it.
        "memory.max": limit,
        "memory.swap.max": 0,
        "memory.limit_in_bytes": limit,
        "memory.memsw.limit_in_bytes": limit,
        "memory.swappiness": 0,
        "memory.oom_control": 0,
    }
    try:
        group.mkdir()
        known = [name for name in settings if (group / name).exists()]
        for name in known:
            (group / name).write_text(str(settings[name]))
    except OSError:
        return False
    return bool(known)
