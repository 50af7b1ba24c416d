"""Engines other than Docker on a full Linux: Podman, one that lacks a controller, and Windows."""

from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest
from docker import APIClient

from launchpad.errors import MachineFault
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.container_engine import error_in
from launchpad.gate.runners.container_process import ContainerSandbox
from tests.launchpad.gate.pods import PASS, check, ending
from tests.support import docker
from tests.support.podman import podman_service


@pytest.mark.slow
def test_podman_runs_the_gate_and_its_memory_limit_is_named(pod, monkeypatch):
    monkeypatch.setattr("launchpad.gate.runners.container.MEMORY_BYTES", 64 << 20)
    # A socket's path must be short.
    with TemporaryDirectory(dir="/tmp") as folder, podman_service(Path(folder)) as (address, api):
        monkeypatch.setenv("DOCKER_HOST", address)
        podman = open_runner(docker.import_shell_image(api, Path(folder)))
        checks = check(f"as-entry id -u; ulimit -c; as-entry touch /out/a 2>/dev/null || {PASS}")
        checks |= check("as-entry dd if=/dev/zero of=/dev/null bs=200M count=1", round=2)
        run = pod(checks).run(podman, round=2)
        assert api.containers(all=True) == []
    assert (ending(run, 0), run.logs[0].text.split()) == (("passed", ""), ["1000", "0"])
    assert run.logs[1].reason == "memory_limit"


def test_an_engine_that_lacks_a_controller(pod, container, monkeypatch):
    """Docker then refuses a CPU quota, and drops the other limits with a warning."""
    info, create, dropped = docker.engine().info(), APIClient.create_container, {}

    def create_without(api, *args, host_config, **options):
        assert not host_config.get("NanoCpus")
        return create(api, *args, host_config=host_config | dropped, **options)

    monkeypatch.setattr(APIClient, "info", lambda _: info | {"CpuCfsQuota": False})
    monkeypatch.setattr(APIClient, "create_container", create_without)
    made, runner = pod(check(f"[ $(nproc) -le 2 ] && {PASS}")), open_runner(container.name)
    assert made.run(runner).transcript.passed

    for name, keys in {"processes": ["PidsLimit"], "memory": ["Memory", "MemorySwap"]}.items():
        dropped |= dict.fromkeys(keys, 0)
        with pytest.raises(MachineFault, match=f"cannot limit a check's {name}"):
            made.run(runner)
    info["CgroupDriver"] = "none"
    with pytest.raises(MachineFault, match="cannot limit") as raised:
        open_runner(container.name)
    assert "cgroup v2" in raised.value.remedy


class WindowsPipe:
    """It behaves as the engine's client does on a named pipe, where a shutdown closes it."""

    is_closed = False

    def settimeout(self, _):
        self._response = self

    def close(self):
        self.is_closed = True

    def _require_open(self, *_):
        if self.is_closed:
            raise RuntimeError("Can not reuse socket after connection was closed.")

    def shutdown(self, _):
        self._require_open()
        self.close()

    sendall = fileno = _require_open


def test_a_container_on_a_windows_pipe_can_be_stopped_and_closed():
    killed = []
    api = SimpleNamespace(attach_socket=lambda *_: WindowsPipe(), kill=killed.append)
    sandbox = ContainerSandbox(api, "late")
    sandbox.kill()
    assert (list(sandbox.output()), killed) == ([], ["late"])
    with pytest.raises(BrokenPipeError):
        sandbox.send(b"more")
    sandbox.close()


def test_a_pulls_error_is_read_without_the_field_that_docker_is_dropping():
    steps = [{"status": "Pulling"}, {"errorDetail": {"message": "denied\n"}}, {"error": "denied"}]
    assert list(map(error_in, steps)) == ["", "denied", "denied"]
