"""A site in processes of its own, on servers of its own, which a test or benchmark may kill."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psycopg
import redis
from django.conf import settings

from hotpod.config.processes import HOTPOD, PYTHON
from hotpod.demo.site import neutral_environment
from launchpad.sealing.local_beacon import LocalBeacon
from tests.support.machine import ROOT, free_port, unavailable
from tests.support.tiers import only_in_slow_tests

PATIENCE_SECONDS = 120


def eventually(find, what):
    give_up = time.monotonic() + PATIENCE_SECONDS
    while not (found := find()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Deployment:
    def __init__(self, folder, beacon):
        self.folder, self.beacon, self.port = folder, beacon, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.data, self.log = folder / "data", folder / "site.log"
        self.redis = redis.Redis(unix_socket_path=str(folder / "redis" / "socket"))
        self.processes = {}
        (folder / "chain.json").write_text(json.dumps(beacon.chain.info()))
        self.environment = neutral_environment() | {
            "DATABASE_URL": f"postgres://hotpod@/postgres?host={folder}/postgresql",
            "REDIS_URL": f"redis+socket://{folder}/redis/socket",
            "HOTPOD_DATA": str(self.data),
            "HOTPOD_SIGNING_KEY": settings.SIGNING_KEY,
            "HOTPOD_DRAND_CHAIN": str(folder / "chain.json"),
            "HOTPOD_DRAND_RELAYS": beacon.url,
        }

    def shell(self, script, **variables):
        """With the functions by which `./dev test` runs its servers."""
        start = (
            f"source tools/system-packages.sh; source tools/test-servers.sh; servers={self.folder}"
        )
        command = ["bash", "-ec", f"{start}; {script}"]
        subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)

    def control_postgresql(self, action):
        folder = self.folder / "postgresql"
        self.shell(
            f'as_database_owner "$(find_postgresql)/pg_ctl" {action} --silent --mode=immediate'
            f" --pgdata={folder}/data --log={folder}/log"
        )

    def spawn(self, name, *command, **variables):
        with self.log.open("a") as log:
            self.processes[name] = subprocess.Popen(
                command,
                env=self.environment | variables,
                stdout=subprocess.DEVNULL,
                stderr=log,
                start_new_session=True,
            )

    def start(self, name, *args, **variables):
        self.spawn(name, *HOTPOD, *args, **variables)

    def kill(self, *names):
        """With SIGKILL, children and all."""
        for name in names:
            process = self.processes.pop(name)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()

    def hotpod(self, *commands):
        """The lines that these commands print."""
        batch = [*PYTHON, "hotpod.cli.batch", json.dumps(commands)]
        done = subprocess.run(batch, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout.splitlines()

    def database(self, **options):
        return psycopg.connect(self.environment["DATABASE_URL"], **options)

    def sql(self, statement, *values):
        with self.database() as database:
            cursor = database.execute(statement, values)
            return cursor.fetchall() if cursor.description else []


@contextmanager
def deployment(durable=False):
    """PostgreSQL, Redis and a beacon are running. The site's own processes are yours to start."""
    only_in_slow_tests("servers of its own")
    if not os.environ.get("HOTPOD_TEST_POSTGRESQL"):
        unavailable("this needs the PostgreSQL and Redis that ./dev installs")
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="hotpod-", dir="/tmp"))  # A socket's path is short.
        stack.callback(shutil.rmtree, folder)
        folder.chmod(0o711)
        site = Deployment(folder, stack.enter_context(LocalBeacon(genesis_time=1_700_000_000)))
        site.shell("start_postgresql", fsync="on" if durable else "off")
        stack.callback(site.control_postgresql, "stop")
        stack.callback(lambda: site.kill(*site.processes))
        (folder / "redis").mkdir()
        socket = ["--port", "0", "--unixsocket", folder / "redis" / "socket"]
        site.spawn("redis", "redis-server", *socket, "--save", "")
        try:
            yield site
        except BaseException:
            print(site.log.read_text()[-6000:])
            raise
