"""Checks of everything that a site depends on."""

from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.utils import timezone

from accounts.github_app import github_app
from hotpod.clock.heartbeat import is_beating
from hotpod.github import manifest
from launchpad.cli.checkup import git_version
from launchpad.errors import MachineFault
from launchpad.sealing.relays import fetch_beacon
from ledger import store
from ledger.models import Job, Part
from rounds.schedule import OUTAGE

OLDEST_GIT = (2, 38)  # For merging without a work tree.


def _database() -> str:
    return f"{connection.display_name}, migrated"


def _storage() -> str:
    store.prove_writable()
    store.get(store.put(b"Written by hotpod doctor.\n"))
    return "written and read"


def _queue() -> str:
    if not settings.REDIS_URL:
        return "a local pool"
    from hotpod.clock.celery import app

    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    return "Redis answers"


def _running(part: Part, remedy: str) -> str:
    if not is_beating(part):
        raise MachineFault("not_running", "It is not running, or cannot write.", remedy=remedy)
    return "running"


def _workers() -> str:
    unclaimed = Job.objects.filter(lease=None, failures=0, due_since__lt=timezone.now() - OUTAGE)
    if steps := sorted(set(unclaimed.values_list("step", flat=True))):
        raise MachineFault(
            "no_worker",
            f"These steps wait for a worker: {', '.join(steps)}.",
            remedy="Start `hotpod worker`, or more of them.",
        )
    return "no step waits for a worker"


def _drand() -> str:
    chain = settings.DRAND_CHAIN
    beacon = fetch_beacon(chain, chain.latest_round(timezone.now()) - 2, settings.DRAND_RELAYS)
    return f"round {beacon.round} of {chain.beacon_id} verifies"


def _github(find_faults: Callable[[], list[str]]) -> str:
    if not (github_app() or settings.GITHUB_MACHINE_TOKEN):
        return "not set up; pods use the built-in forge"
    if not github_app():
        raise MachineFault(
            "no_app", "There is no App.", remedy=f"Make it at {settings.SITE_URL}/github/app"
        )
    if not settings.GITHUB_MACHINE_TOKEN:
        raise MachineFault("no_machine", "HOTPOD_GITHUB_MACHINE_TOKEN is not set.")
    if faults := find_faults():
        raise MachineFault("github_rights", f"GitHub accepts it, but {'; '.join(faults)}.")
    return "GitHub accepts it, with the rights that it needs"


CHECKS: dict[str, Callable[[], str]] = {
    "database": _database,
    "storage": _storage,
    "git": lambda: git_version(OLDEST_GIT),
    "queue": _queue,
    "web": lambda: _running(Part.WEB, "Start `hotpod serve`. No window closes without it."),
    "clock": lambda: _running(Part.CLOCK, "Start `hotpod serve`, or `hotpod clock`."),
    "workers": _workers,
    "drand": _drand,
    "GitHub App": lambda: _github(manifest.faults_of_app),
    "GitHub machine account": lambda: _github(manifest.faults_of_machine_account),
}
