"""The `launchpad` command, against the world's site on a real socket."""

import pytest

from launchpad.gate.runners import local_sandbox_fault
from tests.support.git import IDENTITY
from tests.support.machine import unavailable


@pytest.fixture
def cli(kept_connections, live_server, world, launchpad, settings):
    """Call it with one of the cast, and the command's arguments. Each has a home of its own."""
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    settings.SITE_URL = live_server.url

    def command(caller, *args, env=None, **options):
        home = str(world.folder / f"home-of-{caller.name}")
        own = {
            "LAUNCHPAD_URL": live_server.url,
            "LAUNCHPAD_KEY": caller.key,
            "LAUNCHPAD_HOME": home,
        }
        return launchpad(*args, env=IDENTITY | own | (env or {}), **options)

    return command
