"""Trials of the real outside services, which `hotpod doctor` runs only when it is asked to."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from django.conf import settings
from django.utils import timezone

from launchpad.cli.checkup import Finding, examine
from launchpad.errors import MachineFault
from launchpad.gate.jobs import Job, run_job
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.container_engine import connect
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.git.repo import scratch_repo
from launchpad.sealing import timelock
from launchpad.sealing.relays import BeaconNotYet, fetch_beacon


def try_drand() -> Iterator[Finding]:
    """Ask each relay by itself, since one that works would hide the others' faults."""
    steps = {f"drand relay {url}": partial(_ask_relay, url) for url in settings.DRAND_RELAYS}
    return examine(steps | {"drand timelock": _lock_and_open})


def try_image() -> Iterator[Finding]:
    return _until_one_fails(
        {
            "image engine": _engine,
            "image pull": lambda: f"the engine has {open_runner(DEFAULT_IMAGE).name}",
            "image sandbox": partial(_in_image, 'echo "an entry runs as user $(id -u)"'),
            "image Python": partial(_in_image, "python3 --version"),
            "image Node": partial(_in_image, "node --version && npm --version"),
        }
    )


def try_github(repository: str) -> Iterator[Finding]:
    from hotpod.github.trial import Trial  # PyGithub is slow to load.

    with scratch_repo() as repo:
        yield from _until_one_fails(Trial(repository, repo).steps)


def _until_one_fails(steps: Mapping[str, Callable[[], str]]) -> Iterator[Finding]:
    for finding in examine(steps):
        yield finding
        if not finding.is_healthy:
            return


def _ask_relay(url: str) -> str:
    chain = settings.DRAND_CHAIN
    beacon = fetch_beacon(chain, chain.latest_round(timezone.now()) - 2, [url])
    return f"round {beacon.round} verifies"


def _lock_and_open() -> str:
    """Lock a secret to the next round, as a deposit is, and open it once that is published."""
    chain, secret = settings.DRAND_CHAIN, secrets.token_bytes()
    round = chain.latest_round(timezone.now()) + 1
    locked = timelock.encrypt(secret, chain, round)
    while True:  # A beacon that is a minute late is another error.
        try:
            beacon = fetch_beacon(chain, round, settings.DRAND_RELAYS)
            break
        except BeaconNotYet:
            time.sleep(1)
    if timelock.decrypt(locked, beacon) != secret:
        raise MachineFault("timelock_failed", "What was opened is not what was locked.")
    return f"a file was locked to round {round}, and opened with its beacon"


def _engine() -> str:
    with connect() as api:
        return f"version {api.version()['Version']} answers"


def _in_image(script: str) -> str:
    job = Job(["as-entry", "sh", "-c", script], seconds=60)
    with run_job(open_runner(DEFAULT_IMAGE), job) as ending:
        said = ", ".join(ending.log.strip().splitlines())
    if ending.exit_code != 0:
        raise MachineFault("image_failed", f"`{script}` failed: {said or ending.reason}")
    return said
