"""The command `hotpod clock`."""

import signal
import threading

from hotpod.cli.startup import DataOption, load_site


def clock(data: DataOption = None) -> None:
    """Use it for a site that is served with --no-clock. Several may run at once."""
    load_site(data)
    from hotpod.clock.loop import run_clock

    stop = threading.Event()
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: stop.set())
    print("The clock is running.", flush=True)
    run_clock(stop)
