"""Small pods, and the fixtures that run them in real sandboxes."""

import json
import os
import socket
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from launchpad.gate.run import run_gate
from launchpad.gate.runners import local_sandbox_fault, open_runner
from tests.launchpad.gate.registry import Registry
from tests.support import docker
from tests.support.git import commit, make_repo
from tests.support.machine import unavailable

ROUND_1 = ".launchpad/checks/round-1"


def report(**statuses):
    return json.dumps({"tests": [{"name": name, "status": s} for name, s in statuses.items()]})


def reports(**statuses):
    """A shell command that writes this report."""
    return f"echo '{report(**statuses)}' >$LAUNCHPAD_GATE_OUT"


PASS, FAIL = reports(works="passed"), reports(works="failed")


def check(run, round=1, **fields):
    return {f".launchpad/checks/round-{round}/check.json": json.dumps({"run": run, **fields})}


class Pod:
    def __init__(self, folder, files):
        self.repo = make_repo(folder, files)
        self.base = self.repo.resolve("HEAD")

    def enter(self, files):
        return commit(self.repo.path, files)

    def run(self, runner, entry=None, round=1):
        tip = self.enter(entry) if entry else "HEAD"
        return run_gate(
            self.repo, project="pod", round=round, base=self.base, commit=tip, runner=runner
        )


def ending(run, index=-1):
    return run.transcript.checks[index].status, run.logs[index].reason


def processes_with(marker):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            found += [path.parent] if marker.encode() in path.read_bytes() else []
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def use_registry(monkeypatch, url):
    monkeypatch.setenv("npm_config_registry", url)
    monkeypatch.setenv("PIP_INDEX_URL", f"{url}/simple")
    monkeypatch.setenv("GOPROXY", url)
    monkeypatch.setenv("LAUNCHPAD_CARGO_INDEX", f"sparse+{url}/index/")


@pytest.fixture(autouse=True)
def own_machine(monkeypatch, tmp_path):
    """No test reaches the machine's own engine, registries or cache, or leaves a file behind."""
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_registry")) or name.startswith("DOCKER_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.setenv("LAUNCHPAD_HOME", str(tmp_path / "launchpad-home"))
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        use_registry(monkeypatch, f"http://127.0.0.1:{closed.getsockname()[1]}")
        yield
    assert list(scratch.glob("launchpad-*")) == []


@pytest.fixture
def pod(tmp_path):
    return lambda files: Pod(Path(tempfile.mkdtemp(dir=tmp_path)), files)


@pytest.fixture
def local():
    if fault := local_sandbox_fault():
        unavailable(fault.message)
    return open_runner("local")


@pytest.fixture
def container(monkeypatch, own_machine):
    image = docker.runner_image()
    monkeypatch.setenv("DOCKER_HOST", docker.engine_address())
    monkeypatch.setenv("LAUNCHPAD_INSTALL_NETWORK", "host")
    runner = open_runner(image)
    made, create = [], runner._api.create_container
    monkeypatch.setattr(
        runner._api, "create_container", lambda *a, **k: made.append(create(*a, **k)) or made[-1]
    )
    yield runner
    left = {each["Id"] for each in docker.engine().containers(all=True)}
    assert not left & {each["Id"] for each in made}


@pytest.fixture(params=["local", pytest.param("container", marks=pytest.mark.slow)])
def runner(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def registry(request, monkeypatch, own_machine):
    """On the loopback that the runner's installer has."""
    in_container = "container" in request.fixturenames or (
        "runner" in request.fixturenames and request.getfixturevalue("runner").name != "local"
    )
    listening = (
        docker.listen_beside_engine() if in_container else socket.create_server(("127.0.0.1", 0))
    )
    with Registry(listening) as server:
        use_registry(monkeypatch, server.url)
        yield server
        server.shutdown()
