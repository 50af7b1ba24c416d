"""The command `hotpod worker`."""

import os
import signal
import subprocess
import sys
from typing import Annotated

import typer
from django.conf import settings

from hotpod.cli.startup import DataOption, load_site
from hotpod.clock.queues import THREADS, Queue
from launchpad.errors import WrongUsage


def worker(
    queue: Annotated[list[Queue] | None, typer.Option(help="By default, all of them.")] = None,
    data: DataOption = None,
) -> int:
    """Each queue gets a process of its own, so that running checks never delays a reveal."""
    load_site(data)
    if not settings.REDIS_URL:
        raise WrongUsage(
            "no_broker",
            "REDIS_URL is not set.",
            remedy="Set it here and for `hotpod serve`. Without it, no worker is needed.",
        )
    from hotpod.config.store_check import require_own_store
    from rounds.models import Pod

    # Without the files it would fail each deposit, and tell its agent to reveal.
    require_own_store(Pod.objects.values_list("bundle", flat=True))
    queues = queue or list(Queue)
    print(f"Working on the queues: {', '.join(queues)}", flush=True)
    processes = [subprocess.Popen(_celery_worker(each)) for each in queues]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        os.wait()  # If one ends, all do, and whatever supervises this command starts it again.
    except KeyboardInterrupt:
        return 0
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            process.wait()
    return 2


def _celery_worker(queue: Queue) -> list[str]:
    return [
        *(sys.executable, "-P", "-m", "celery", "--quiet", "--app=hotpod.clock.celery", "worker"),
        *(
            f"--queues={queue}",
            f"--hostname={queue}@%h",
            "--pool=threads",
            f"--concurrency={THREADS[queue]}",
        ),
        *("--without-gossip", "--without-mingle", "--heartbeat-interval=5"),
    ]
