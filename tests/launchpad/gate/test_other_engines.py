"""Engines other than Docker on a full Linux: Podman, one that lacks a controller, and Windows."""

import json
import operator
from types import SimpleNamespace

import pytest
from docker import APIClient

from launchpad.canonical import sha256
from launchpad.errors import MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.runners import open_runner
from launchpad.gate.runners.container_engine import connect, error_in
from launchpad.gate.runners.container_process import ContainerSandbox
from launchpad.gate.runners.images import pin_runner
from tests.launchpad.gate.pods import PASS, check, ending
from tests.launchpad.gate.registry import Registry
from tests.launchpad.gate.test_container_engine import publish_image
from tests.support import docker
from tests.support.podman import podman_service


@pytest.fixture
def podman(monkeypatch, own_machine):
    with podman_service() as folder:
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/socket")
        yield folder


@pytest.mark.slow
def test_podman_runs_the_gate_and_its_memory_limit_is_named(pod, podman, monkeypatch):
    monkeypatch.setattr("launchpad.gate.runners.container.MEMORY_BYTES", 64 << 20)
    runner = open_runner(docker.import_shell_image(connect(), podman))
    writes = "for place in /out /run /var/tmp; do as-entry touch $place/a 2>/dev/null && exit; done"
    dies_first = "[ $(cat /proc/self/oom_score_adj) -gt $(cat /proc/1/oom_score_adj) ]"
    checks = check(f"as-entry id -u; ulimit -c; {writes}; {dies_first} && {PASS}")
    checks |= check("as-entry dd if=/dev/zero of=/dev/null bs=200M count=1", round=2)
    # A file's memory is no process's, so the kernel goes on to kill the supervisor.
    checks |= check("as-entry head -c 200M /dev/zero >large", round=3)
    run = pod(checks).run(runner, round=3)
    assert connect().containers(all=True) == []
    assert (ending(run, 0), run.logs[0].text.split()) == (("passed", ""), ["1000", "0"])
    assert [log.reason for log in run.logs[1:]] == ["memory_limit", "memory_limit"]


@pytest.mark.slow
def test_podman_pins_a_tag_by_its_index_or_by_its_id_if_no_registry_has_it(podman, tmp_path):
    api = connect()
    with Registry(docker.listen_beside_engine(podman)) as registry:
        tag, _, digest = publish_image(registry, archive_of([Member("readme", b"")])).partition("@")
        manifest, kind = registry.pages["/v2/bare/manifests/latest"]
        platform = {"os": "linux", "architecture": api.version()["Arch"]}
        one = {"mediaType": kind, "digest": digest, "size": len(manifest), "platform": platform}
        kind = "application/vnd.docker.distribution.manifest.list.v2+json"
        index = json.dumps({"schemaVersion": 2, "mediaType": kind, "manifests": [one]}).encode()
        # Podman lists both digests, in order. The index's is made the lesser, and then the greater.
        for side in (operator.lt, operator.gt):
            while not side(whole := f"sha256:{sha256(index)}", digest):
                index += b" "
            for name in ("latest", whole):
                registry.pages[f"/v2/bare/manifests/{name}"] = (index, kind)
            assert pin_runner(tag, tmp_path) == f"{tag}@{whole}"
            api.remove_image(tag)

        api.import_image_from_data(archive_of([Member("own", b"")]), f"{tag}:never-pushed")
        image = api.inspect_image(f"{tag}:never-pushed")
        unknown = {"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]}
        asked = f"/v2/bare/manifests/{image['RepoDigests'][0].partition('@')[2]}"
        registry.pages[asked] = (json.dumps(unknown).encode(), "application/json", 404)
        for name in ("localhost/own", "launchpad-runner"):
            api.tag(image["Id"], name)
        assert pin_runner(f"{tag}:never-pushed", tmp_path) == image["Id"]
        registry.shutdown()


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
