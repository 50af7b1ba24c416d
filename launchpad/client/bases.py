"""Rounds' bases, each downloaded and indexed once on this machine."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad.client.api import Client
from launchpad.errors import Invalid, Refusal
from launchpad.gate.dependencies.cache import cache_folder
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.protocol.rounds import RoundView

KEPT = 3
IN_USE_SECONDS = 24 * 3600  # A command that began this recently may still be reading one.


@contextmanager
def base_repo(client: Client, round: RoundView) -> Iterator[Repo]:
    """Yield a scratch repository with the round's base, or refuse and forget it if withheld."""
    objects, address = cache_folder().with_name("bases") / round.terms.base, f"{round.path}/base"
    if objects.exists():
        try:
            client.require_served(address)
        except Refusal as refusal:
            if refusal.code == "withheld":
                _delete(objects)
            raise
        os.utime(objects)
    else:
        _keep(client.fetch("GET", address), objects)
    with scratch_repo() as repo:
        repo.borrow(objects.absolute())
        yield repo


def _keep(bundle: bytes, objects: Path) -> None:
    objects.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with scratch_repo(inside=objects.parent) as repo:
        if read_bundle(repo, bundle) != objects.name:
            raise Invalid("bundle_mismatch", "The site sent another commit than the round's base.")
        try:
            (repo.path / "objects").rename(objects)
        except OSError:
            if not objects.exists():  # Otherwise another command was quicker.
                raise
    with suppress(FileNotFoundError):  # Another command is deleting them too.
        by_age = sorted((each.stat().st_mtime, each) for each in objects.parent.iterdir())
        for used_at, old in by_age[:-KEPT]:
            if used_at < time.time() - IN_USE_SECONDS:
                _delete(old)


def _delete(objects: Path) -> None:
    # Renamed first, so that a part of it is never taken for the whole.
    with TemporaryDirectory(dir=objects.parent) as trash, suppress(FileNotFoundError):
        objects.rename(Path(trash, "old"))
