"""Kills a local sandbox that passes its limits, and prints which limit that was.

It is a program in a session of its own, so that it goes on while `launchpad` is stopped. It imports
only the standard library.
"""

import os
import re
import select
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

WATCH_SECONDS = 0.1
MACHINE_FULL = "machine_full"
REMOVAL_TRIES = 500


def limit_seen_by_kernel(group: str) -> str:
    """Say whether the kernel has killed a process of this control group for memory, and why."""
    if not group:
        return ""
    folder = Path(group)
    if (folder / "memory.events").exists():
        events = _numbers(folder / "memory.events")
        at_its_limit = events["oom"] > 0
    else:
        events = _numbers(folder / "memory.oom_control")
        peak = int((folder / "memory.max_usage_in_bytes").read_text())
        at_its_limit = peak >= 0.99 * int((folder / "memory.limit_in_bytes").read_text())
    if not events["oom_kill"]:
        return ""
    return "memory_limit" if at_its_limit else MACHINE_FULL


def limit_seen_in_sample(first_pid: int, memory: int | None, processes: int) -> str:
    """Name the limit that the sandbox is over at this moment, if any."""
    own, found = Path(f"/proc/{first_pid}/root/proc"), {}
    with suppress(OSError):
        # Until bubblewrap has changed root, this is the whole machine's /proc.
        for process in [] if own.samefile("/proc") else own.glob("[0-9]*"):
            with suppress(OSError):
                found[process] = _numbers(process / "status")
    # Shares are slow to read, and a process that ends meanwhile has its share counted again.
    if memory is not None and all(
        sum(measure(*each) for each in found.items()) * 1024 > memory
        for measure in (_resident_kib, _share_kib, _share_kib)
    ):
        return "memory_limit"
    threads = sum(status.get("Threads", 0) for status in found.values())
    return "process_limit" if threads >= processes else ""


def _resident_kib(_: Path, status: dict[str, int]) -> int:
    return sum(status.get(name, 0) for name in ("RssAnon", "RssShmem", "VmSwap"))


def _share_kib(process: Path, status: dict[str, int]) -> int:
    """Measure a process's memory, with each page divided among the processes that share it."""
    try:
        shares = _numbers(process / "smaps_rollup")
    except PermissionError:
        return _resident_kib(process, status)
    except OSError:
        return 0
    return sum(shares.get(name, 0) for name in ("Pss_Anon", "Pss_Shmem", "SwapPss"))


def _numbers(path: Path) -> dict[str, int]:
    lines = re.findall(rb"^(\w+):?[ \t]+(\d+)", path.read_bytes(), re.MULTILINE)
    return {name.decode(): int(number) for name, number in lines}


def remove_group(group: str) -> None:
    for _ in range(REMOVAL_TRIES):
        with suppress(OSError):  # Its last process is still ending.
            Path(group).rmdir()
        if not Path(group).exists():
            return
        time.sleep(0.01)


def watch_limits(first_pid: int, handle: int, memory: int, processes: int, group: str) -> None:
    ended = select.poll()
    ended.register(handle, select.POLLIN)
    while not ended.poll(0):
        sampled = None if group else memory
        if verdict := limit_seen_by_kernel(group) or limit_seen_in_sample(
            first_pid, sampled, processes
        ):
            with suppress(BrokenPipeError):
                os.write(1, verdict.encode())
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(handle, signal.SIGKILL)
            break
        ended.poll(WATCH_SECONDS * 1000)
    sys.stdin.read()  # `launchpad` ends this program, so it gets further only if that was killed.
    if group:
        remove_group(group)


if __name__ == "__main__":
    first_pid, handle, memory, processes = map(int, sys.argv[1:5])
    watch_limits(first_pid, handle, memory, processes, sys.argv[5])
