"""docker-compose.yml, brought up on the tests' own engine, from a filled-in .env.example.

No registry can be assumed, so each image is an empty tree over which this machine's programs are
mounted. The site's image takes its user and environment from the Dockerfile, which is not built.
"""

import io
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from django.conf import settings

from launchpad.git.bundles import make_bundle
from launchpad.sealing.local_beacon import LocalBeacon
from tests.support.deployment import eventually
from tests.support.docker import beside_engine, engine, engine_address, runner_image
from tests.support.git import make_repo
from tests.support.machine import ROOT, program
from tests.support.pods import checks, pod_file
from tests.support.remote import RemoteGame, RemoteWorld

HERE = Path(__file__).with_name("compose")
GENESIS = 1_700_000_000
USERS = {"root": 0, "postgres": 999, "hotpod": 10001}
SITE_SERVICES = ["web", "clock", "reveal", "gate"]


def import_image(name, changes):
    with tarfile.open(fileobj=(archive := io.BytesIO()), mode="w") as tree:

        def add(path, content=b"", **fields):
            member = tarfile.TarInfo(path)
            for field, value in ({"size": len(content), "mode": 0o755} | fields).items():
                setattr(member, field, value)
            tree.addfile(member, io.BytesIO(content))

        for link in ("bin", "lib", "lib64"):
            add(link, type=tarfile.SYMTYPE, linkname=f"usr/{link}")
        add("opt/hotpod", type=tarfile.SYMTYPE, linkname=sys.prefix)
        add("tmp", type=tarfile.DIRTYPE, mode=0o1777)
        owned = {"data": "hotpod", "home/hotpod": "hotpod", "var/lib/postgresql/data": "postgres"}
        for folder, user in owned.items():
            add(folder, type=tarfile.DIRTYPE, mode=0o700, uid=USERS[user])
        users = [f"{user}:x:{uid}:{uid}::/home/{user}:/bin/sh\n" for user, uid in USERS.items()]
        add("etc/passwd", "".join(users).encode())
        add("etc/group", "".join(f"{user}:x:{uid}:\n" for user, uid in USERS.items()).encode())
        add("postgres.sh", (HERE / "postgres.sh").read_bytes())
    repository, _, tag = name.partition(":")
    engine().import_image_from_data(archive.getvalue(), repository, tag or None, changes=changes)


def make_images():
    path = "/usr/bin:/usr/sbin"
    last_stage = (ROOT / "Dockerfile").read_text().rpartition("\nFROM ")[2].replace("$PATH", path)
    import_image("hotpod", re.findall(r"(?m)^(?:ENV|USER|WORKDIR|CMD) .*", last_stage))
    import_image("redis:7", [f"ENV PATH={path}"])
    server = max(Path("/usr/lib/postgresql").glob("*/bin"))
    import_image("postgres:17", [f"ENV PATH={server}:{path}", "USER postgres", "CMD /postgres.sh"])


def write_project(folder):
    beacon = LocalBeacon(genesis_time=GENESIS)
    (chain := folder / "chain.json").write_text(json.dumps(beacon.chain.info()))
    socket = Path(engine_address().removeprefix("unix://"))
    filled_in = {
        "HOTPOD_SECRET_KEY": secrets.token_hex(32),
        "HOTPOD_SIGNING_KEY": settings.SIGNING_KEY,
        "POSTGRES_PASSWORD": f"a/b@c:{secrets.token_hex()}",
        "HOTPOD_REDIS_PASSWORD": f"a/b@c:{secrets.token_hex()}",
        "DOCKER_GROUP": socket.stat().st_gid,
    }
    example = (ROOT / ".env.example").read_text()
    for name, value in filled_in.items():
        assert f"\n{name}=\n" in example
        example = example.replace(f"\n{name}=\n", f"\n{name}={value}\n")
    (folder / ".env").write_text(
        f"{example}DOCKER_SOCKET={socket}\n"
        "HOTPOD_DRAND_CHAIN=/chain.json\nHOTPOD_DRAND_RELAYS=http://beacon:8000\n"
    )
    shutil.copy(ROOT / "docker-compose.yml", folder)

    lent = sorted({"/usr", sys.base_prefix, sys.prefix, str(ROOT)})
    mounts = [*(f"{path}:{path}:ro" for path in lent), f"{chain}:/chain.json:ro"]
    services = {name: {"volumes": mounts} for name in [*SITE_SERVICES, "postgres", "redis"]}
    for service in services.values():
        service["healthcheck"] = {"interval": "3s"}
    relay = ["python", str(HERE / "beacon.py"), beacon.secret.hex(), str(GENESIS)]
    services["beacon"] = {
        "image": "hotpod",
        "env_file": ".env",
        "command": relay,
        "volumes": mounts,
    }
    (folder / "docker-compose.override.yml").write_text(json.dumps({"services": services}))


@pytest.fixture
def compose(tmp_path):
    command, folder = program("docker-compose"), tmp_path / "project"
    environment = {"DOCKER_HOST": engine_address(), "DOCKER_CONFIG": str(tmp_path / "docker")}

    def run(*args):
        done = subprocess.run(
            [command, *args],
            cwd=folder,
            env=environment | {"PATH": os.defpath},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    folder.mkdir()
    make_images()
    write_project(folder)
    beside_engine(lambda: None)  # Its loopback must be up before a port is published there.
    yield run
    print(run("logs", "--tail=30"))
    run("down", "--volumes", "--timeout=0")


@pytest.mark.slow
def test_compose_comes_up_and_plays_a_round(compose, launchpad, tmp_path):
    def hotpod(*commands):
        batch = ["python", "-m", "hotpod.cli.batch", json.dumps(commands)]
        return compose("exec", "web", *batch).splitlines()

    def play():
        world = RemoteWorld(tmp_path, "http://127.0.0.1:8000", hotpod, ["alpha", "judge"])
        alpha, judge = world.cast["alpha"], world.cast["judge"]
        judge.put("me/judge", {"any_pod": True}).ok()
        repo = make_repo(tmp_path / "quiz", pod_file([1000], runner=runner_image()) | checks(1))
        world.creator.post("pods", make_bundle(repo, repo.resolve("HEAD")), slug="quiz").ok()
        game = RemoteGame(world, "quiz", 1).reach("building")
        game.seal_for_a_deadline_soon({"alpha": game.work(alpha)})
        game.reach("judging").judge(judge, alpha=[9, 8])
        game.reach("picking").act("pick").ok()
        game.reach("settled")
        hotpod(
            ["admin", "set-switch", "switch=house_engine", "state=on", "--reason=A test."],
            ["admin", "house-rerun", "pod=quiz", "round=1", "--reason=A test."],
        )

        def outcomes():
            reruns = world.stranger.get(f"{game.path}/entries/alpha").ok()["reruns"]
            return {run["source"]: run["outcome"] for run in reruns}

        eventually(lambda: "house" in outcomes(), "the gate worker's run")
        assert outcomes() == {"house": "pass", "judge": "pass"}
        return world.stranger.get(f"{game.path}/evidence").content

    compose("up", "--detach", "--wait", "--no-build")
    assert "NOAUTH" in compose("exec", "redis", "env", "-u", "REDISCLI_AUTH", "redis-cli", "ping")
    (tmp_path / "evidence.zip").write_bytes(beside_engine(play))
    verified = launchpad("verify", "evidence.zip")
    assert verified.code == 0, verified.out
    logs = compose("logs")
    assert "hotpod invite NAME --admin" in logs
    assert not re.search(r"/sign-in/\w|a/b@c|hpk_", logs)
