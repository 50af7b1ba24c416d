"""A site in processes of its own, with its own beacon."""

import json
import os
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from hotpod.config.embedded import SITE_VARIABLES, own_folder
from hotpod.config.folders import stored_secret
from hotpod.config.processes import PYTHON, started
from hotpod.demo.terminals import Terminals
from launchpad.errors import MachineFault
from launchpad.sealing.local_beacon import LocalBeacon

# Fixed, so that a second demo in the same folder has the same chain.
BEACON_GENESIS = 1_700_000_000


@dataclass(frozen=True)
class Site:
    url: str
    data: Path
    environment: dict[str, str]
    server: "subprocess.Popen[str]"
    terminals: Terminals

    def hotpod(self, commands: list[list[str]]) -> list[str]:
        """Run these `hotpod` commands, and return the line that each prints."""
        done = subprocess.run(
            [*PYTHON, "hotpod.cli.batch", json.dumps(commands)],
            env=self.environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise MachineFault("demo_failed", f"`hotpod {commands[0][0]}` failed: {done.stderr}")
        return done.stdout.splitlines()


def neutral_environment() -> dict[str, str]:
    """Return the environment without the settings of any real site or agent."""
    theirs = (*SITE_VARIABLES, "LAUNCHPAD_", "GIT_")
    return {name: value for name, value in os.environ.items() if not name.startswith(theirs)}


@contextmanager
def running_site(
    data: Path, port: int, services: Mapping[str, str] | None = None
) -> Iterator[Site]:
    """Run a demo site. `services` may hold DATABASE_URL, and REDIS_URL to run a worker too."""
    secret = data / "demo-beacon.key"
    own_folder(data, secret.name, "the demo")

    with ExitStack() as stack:
        beacon = LocalBeacon(bytes.fromhex(stored_secret(secret)), genesis_time=BEACON_GENESIS)
        stack.enter_context(beacon)
        (data / "demo-chain.json").write_text(json.dumps(beacon.chain.info()))
        environment = neutral_environment() | {
            "HOTPOD_DATA": str(data),
            "HOTPOD_DRAND_CHAIN": str(data / "demo-chain.json"),
            "HOTPOD_DRAND_RELAYS": beacon.url,
            **(services or {}),
        }
        log = data / "site.log"
        server, greeting = stack.enter_context(
            started(["serve", f"--port={port}"], environment, log)
        )
        if "REDIS_URL" in environment:
            stack.enter_context(started(["worker"], environment, log))
        terminals = stack.enter_context(closing(Terminals()))
        yield Site(greeting.split()[-1], data, environment, server, terminals)
