"""What a one-line entry costs on a 4 MB and a 40 MB history, in wall time and CPU time.

Set REPOSITORY to a clone, to measure its history in place of the generated ones.
"""

import os
import random
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from tempfile import TemporaryDirectory
from typing import NamedTuple
from wsgiref.simple_server import WSGIRequestHandler, make_server

import django
import httpx
import time_machine
from django.conf import settings
from django.core.management import call_command

from benchmarks._measuring import report
from launchpad.git.bundles import make_bundle
from launchpad.git.worktree import Worktree
from launchpad.sealing.local_beacon import LocalBeacon
from tests.support.git import commit, git, make_repo
from tests.support.pods import checks, pod_file

os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from hotpod.wsgi import application  # noqa: E402
from tests.support.api import Caller  # noqa: E402
from tests.support.game import Game  # noqa: E402
from tests.support.world import World  # noqa: E402

LAUNCHPAD = str(Path(sys.executable).with_name("launchpad"))
ENTRIES = 5
VERSIONS = 47  # Of each file.
MB = 10**6
START_SECONDS = 1  # Allowed on top of a clone, for starting Python and asking the site.


class Cost(NamedTuple):
    wall: float
    cpu: float  # Of the site and the command together, with every process that they start.

    def __str__(self) -> str:
        return f"{1000 * self.wall:,.0f} ms, {1000 * self.cpu:,.0f} ms of CPU"


class _Quiet(WSGIRequestHandler):
    def log_message(self, *args: object) -> None:
        pass


def run() -> bool:
    real = os.environ.get("REPOSITORY")
    with (
        TemporaryDirectory() as scratch,
        LocalBeacon(bytes(range(32)), period=3, genesis_time=1_700_000_000) as beacon,
        make_server("127.0.0.1", 0, application, handler_class=_Quiet) as server,
        time_machine.travel(time.time() - 90 * 24 * 3600, tick=False) as traveller,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        settings.SITE_URL = f"http://127.0.0.1:{server.server_port}"
        settings.ALLOWED_HOSTS += ["testserver"]
        settings.DRAND_CHAIN, settings.DRAND_RELAYS = beacon.chain, [beacon.url]
        settings.DATABASES["default"]["CONN_MAX_AGE"] = 60  # As on a site. The tests turn it off.
        call_command("migrate", verbosity=0)
        world, met = World(Path(scratch), beacon, traveller), []
        judge = world.judge("judge")
        agents = [world.agent(f"agent-{number}") for number in range(ENTRIES)]
        for megabytes in [0] if real else [4, 40]:
            folder = Path(scratch, f"pod-{megabytes}")
            if real:
                git(scratch, "clone", "--quiet", real, folder)
            else:
                _generate(folder, megabytes)
            met += _measure(world, Worktree(folder), agents, judge)
        server.shutdown()
    return all(met)


def _generate(folder: Path, megabytes: int) -> None:
    """Make a history in which each commit rewrites a few lines of a few files, as real ones do."""
    rng, count, stream = random.Random(megabytes), 25 * megabytes, bytearray()

    def lines(number: int) -> list[str]:
        return [f"value = compute({rng.randbytes(32).hex()!r})\n" for _ in range(number)]

    # Git makes each blob a delta of the one before it. As in a real pack, the newest is whole.
    for file in range(count):
        text = lines(60)
        for version in reversed(range(VERSIONS)):
            at = rng.randrange(45)
            text[at : at + 15] = lines(15)
            blob = "".join(text)
            stream += f"blob\nmark :{version * count + file + 1}\ndata {len(blob)}\n{blob}".encode()
    for mark in range(count * VERSIONS):
        if mark % 3 == 0:
            stream += (
                b"commit refs/heads/main\ncommitter A <a@example.com> %d +0000\ndata 0\n" % mark
            )
        stream += f"M 644 :{mark + 1} src/{mark % count // 50}/{mark % count}.py\n".encode()
    depth = f"--depth={VERSIONS - 1}"  # So that each file starts a chain of its own.
    make_repo(folder, {}).run("fast-import", "--force", "--quiet", depth, stdin=bytes(stream))
    git(folder, "reset", "--hard", "main")


def _measure(world: World, repo: Worktree, agents: list[Caller], judge: Caller) -> list[bool]:
    slug, here = repo.path.name, repo.path.with_suffix(".work")
    bundle = make_bundle(repo, base := commit(repo.path, pod_file() | checks(1)))
    world.creator.post("pods", bundle, slug=slug).ok()
    world.run_clock()
    here.mkdir()
    (here / "base.bundle").write_bytes(bundle)
    game, met = Game(world, slug, 1), []
    print(f"A history of {len(bundle) / MB:.1f} MB")

    def note(what: str, cost: Cost, seconds: float) -> None:
        met.append(report(f"  {what}: {cost}", f"{1000 * seconds:,.0f} ms", cost.wall <= seconds))

    def command(caller: Caller, *args: str, cwd: Path = here, says: str = "") -> Cost:
        own = {"LAUNCHPAD_KEY": caller.key, "LAUNCHPAD_HOME": str(here / f"home-{caller.name}")}
        environment = os.environ | own | {"LAUNCHPAD_URL": settings.SITE_URL}

        def launchpad() -> None:
            done = subprocess.run(
                [LAUNCHPAD, *args], cwd=cwd, env=environment, input=b"", capture_output=True
            )
            assert says in done.stderr.decode() if says else not done.returncode, done.stderr

        return _cost(launchpad)

    def request(method: str, path: str, status: int = 200, **headers: str) -> httpx.Response:
        response = http.request(method, path, headers=headers)
        assert response.status_code == status, response.text
        return response

    clone = _cost(lambda: git(here, "clone", "--quiet", "base.bundle", "clone"))
    print(f"  git clone: {clone}")
    about_a_clone = 1.5 * clone.wall + START_SECONDS
    note("start", command(agents[0], "start", slug, "--dir", "started"), about_a_clone)

    _commit_and_remove(started := Worktree(here / "started"), 400 * MB)
    refusal = command(agents[0], "enter", cwd=started.path, says="large.bin")
    note("enter, refusing a removed file of 400 MB", refusal, 1)

    for agent in agents:
        git(repo.path, "reset", "--hard", base)
        game.seal(agent, {"answer.txt": "right\n"}, checkout=repo, message=agent.name)
    game.pass_deadline("build")

    with httpx.Client(base_url=settings.SITE_URL, trust_env=False, timeout=300) as http:
        pages = [f"/p/{slug}/m/1/e/{agent.name}" for agent in agents]
        request("GET", pages.pop())  # It loads the templates.
        views = [_cost(lambda: request("GET", pages.pop())) for _ in list(pages)]
        note("an entry's first view", _median(views), 0.1)

        print(f"  judge fetch: {command(judge, 'judge', 'fetch', slug, '--dir', 'packet')}")
        tree, kept = _disk(here / "packet/base"), _disk(here / "packet")
        each = (_disk(here / "packet/base", here / "packet/entries") - tree) / ENTRIES
        figure = f"  packet: {kept / MB:.1f} MB; {each / MB:.2f} MB an entry"
        met.append(report(figure, f"a fifth of the tree's {tree / MB:.1f} MB", each <= tree / 5))
        tries = [
            command(judge, "judge", "try", label, "--", "true", cwd=here / "packet")
            for label in "ABC"
        ]
        note("judge try", _median(tries), 1)

        game.judge(judge, **{agent.name: [5, 5] for agent in agents})
        game.act("pick").ok()
        path = f"/api/v1/{game.path}/evidence"
        print(f"  evidence, the first GET: {_cost(lambda: request('GET', path))}")
        print(f"  evidence, a later GET: {_cost(lambda: request('GET', path))}")
        note("evidence, HEAD", _median([_cost(lambda: request("HEAD", path)) for _ in "123"]), 0.1)
        (here / "evidence.zip").write_bytes(request("GET", path).content)
    note("verify", command(judge, "verify", "evidence.zip"), about_a_clone)
    return met


def _commit_and_remove(repo: Worktree, size: int) -> None:
    with (repo.path / "large.bin").open("wb") as file:
        file.truncate(size)
    commit(repo.path, {})
    commit(repo.path, {"large.bin": None, "answer.txt": "right\n"})


def _cost(work: Callable[[], object]) -> Cost:
    def clocks() -> tuple[float, float]:
        uses = [getrusage(who) for who in (RUSAGE_SELF, RUSAGE_CHILDREN)]
        return time.perf_counter(), sum(use.ru_utime + use.ru_stime for use in uses)

    before = clocks()
    work()
    return Cost(*(end - start for start, end in zip(before, clocks(), strict=True)))


def _median(costs: list[Cost]) -> Cost:
    return Cost(*map(statistics.median, zip(*costs, strict=True)))


def _disk(*folders: Path) -> int:
    """Return the bytes that the folders take together."""
    return 512 * sum(path.lstat().st_blocks for folder in folders for path in folder.rglob("*"))
