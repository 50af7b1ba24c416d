"""A Podman service with storage and a network namespace of its own, and the option `--podman`."""

import os
import resource
import shutil
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.machine import unavailable

# Docker takes plain http from loopback without being told. Podman reads a bare name as Hub's.
REGISTRIES = """registry = [
  {location = "127.0.0.1", insecure = true},
  {location = "docker.io", blocked = true},
]"""


@contextmanager
def podman_service():
    """Yield its folder, which has the files of the one that tools/test-docker.sh makes."""
    if os.geteuid() or not (shutil.which("podman") and shutil.which("runc")):
        unavailable("needs Podman and runc, as root")
    with TemporaryDirectory(dir="/tmp") as name:  # A socket's path must be short.
        folder = Path(name)
        with (folder / "log").open("w") as log, _start(folder, log) as service:
            try:
                (folder / "pid").write_text(str(service.pid))
                while not (folder / "socket").exists():
                    assert service.poll() is None, (folder / "log").read_text()
                    time.sleep(0.05)
                yield folder
            finally:
                service.terminate()


def _start(folder, log):
    # Podman's own defaults are over what a machine that is itself a container may allow.
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    limits = f'default_ulimits = ["nofile={files}:{files}", "nproc=4096:4096"]'
    (folder / "containers.conf").write_text(f"[containers]\n{limits}\n")
    (folder / "registries.conf").write_text(REGISTRIES)
    own = [f"--{name}={folder / name}" for name in ("root", "runroot", "tmpdir")]
    own += [f"--network-config-dir={folder / 'networks'}"]
    own += ["--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none"]
    apart = ["unshare", "--net", "--mount", "sh", "-c", 'mount -t tmpfs tmpfs /run && exec "$@"']
    serve = ["system", "service", "--time=0", f"unix://{folder}/socket"]
    settings = {
        "CONTAINERS_CONF": str(folder / "containers.conf"),
        "CONTAINERS_REGISTRIES_CONF": str(folder / "registries.conf"),
    }
    # Podman's monitor, conmon, leaves a file named oom in the working folder.
    return subprocess.Popen(
        [*apart, "-", "podman", *own, *serve],
        cwd=folder,
        env={"PATH": os.environ["PATH"]} | settings,
        stderr=log,
    )


def pytest_addoption(parser):
    parser.addoption("--podman", action="store_true", help="run only container tests, on Podman")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--podman"):
        config.hook.pytest_deselected(items=[item for item in items if not _uses_container(item)])
        items[:] = filter(_uses_container, items)


def _uses_container(item):
    cases = item.callspec.params.values() if hasattr(item, "callspec") else []
    return "container" in [*item.fixturenames, *cases]


@pytest.fixture(scope="session", autouse=True)
def _podman_in_place_of_docker(pytestconfig):
    if not pytestconfig.getoption("--podman"):
        yield
        return
    with podman_service() as folder:
        os.environ["HOTPOD_TEST_DOCKER"] = str(folder)
        yield
