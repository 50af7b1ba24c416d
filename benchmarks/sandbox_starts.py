"""Whether every local sandbox starts and answers while the machine is busy."""

import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread

from launchpad.errors import MachineFault
from launchpad.gate.jobs import Job, run_job
from launchpad.gate.runners import open_runner
from launchpad.gate.sandbox import PROCESSES
from launchpad.gate.transcript import LOCAL

RUNS = 500
AT_ONCE = 2 * (os.cpu_count() or 1)


def run() -> bool:
    # A sandbox that is mistaken for the machine then seems to be over its limit of threads.
    done = Event()
    for _ in range(PROCESSES + 1):
        Thread(target=done.wait, daemon=True).start()
    began = time.monotonic()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        endings = Counter(pool.map(_one_run, range(RUNS)))
    done.set()
    answered = endings.pop("", 0)
    print(
        f"{answered} of {RUNS} sandboxes answered, {AT_ONCE} at once, in"
        f" {time.monotonic() - began:.0f} s at a load of {os.getloadavg()[0]:.1f} (target: all)"
    )
    for fault, count in endings.most_common():
        print(f"  {count} times: {fault}")
    return answered == RUNS


def _one_run(number: int) -> str:
    """Return what went wrong, if anything did."""
    try:
        with run_job(open_runner(LOCAL), Job(["as-entry", "echo", str(number)])) as ending:
            if (ending.exit_code, ending.reason, ending.log) == (0, "", f"{number}\n"):
                return ""
            return f"exit code {ending.exit_code}, {ending.reason or 'a wrong answer'}"
    except MachineFault as fault:
        return fault.message
