"""Finding the engine and the image. Whatever is missing is the machine's fault."""

import gzip
import hashlib
import json

import pytest

from launchpad.errors import MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.runners import container_engine, open_runner
from launchpad.gate.transcript import DEFAULT_IMAGE
from tests.launchpad.gate.pods import PASS, check
from tests.support import docker


@pytest.fixture
def settings(monkeypatch, tmp_path):
    """Docker's settings, with no engine named and none in the usual places."""
    docker.engine()
    monkeypatch.delenv("DOCKER_HOST")
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setattr(container_engine, "SYSTEM_SOCKET", tmp_path / "system.sock")
    (tmp_path / "config.json").write_text("{}")
    return tmp_path


def add_context(settings, name, host):
    folder = settings / "contexts/meta" / hashlib.sha256(name.encode()).hexdigest()
    folder.mkdir(parents=True)
    endpoints = {"docker": {"Host": host, "SkipTLSVerify": False}}
    (folder / "meta.json").write_text(
        json.dumps({"Name": name, "Metadata": {}, "Endpoints": endpoints})
    )


def is_ours(api):
    return api.info()["DockerRootDir"] == docker.engine().info()["DockerRootDir"]


@pytest.mark.slow
def test_the_current_context_is_followed_unless_the_environment_names_another(
    settings, monkeypatch
):
    add_context(settings, "colima", docker.engine_address())
    add_context(settings, "stopped", f"unix://{settings}/stopped.sock")
    (settings / "config.json").write_text('{"currentContext": "colima"}')
    assert is_ours(container_engine.connect())
    for name, cause in {"stopped": "No container engine", "typo": "no docker context"}.items():
        monkeypatch.setenv("DOCKER_CONTEXT", name)
        with pytest.raises(MachineFault, match=cause):
            container_engine.connect()
    monkeypatch.setenv("DOCKER_HOST", docker.engine_address())
    assert is_ours(container_engine.connect())


@pytest.mark.slow
def test_podmans_socket_is_found(settings):
    (settings / "podman").mkdir()
    (settings / "podman/podman.sock").symlink_to(docker.engine_address().removeprefix("unix://"))
    assert is_ours(container_engine.connect())


def test_no_engine():
    with pytest.raises(MachineFault, match="No container engine") as raised:
        open_runner(DEFAULT_IMAGE)
    assert "docker info" in raised.value.remedy


def test_an_image_that_cannot_be_pulled(container, registry):
    name = f"127.0.0.1:{registry.port}/absent@sha256:{'0' * 64}"
    with pytest.raises(MachineFault, match="does not have the image") as raised:
        open_runner(name)
    assert f"docker pull {name}" in raised.value.remedy


def publish_image(registry, layer):
    def publish(place, content, kind):
        digest = f"sha256:{hashlib.sha256(content).hexdigest()}"
        kind = f"application/vnd.docker.{kind}"
        registry.pages[f"/v2/bare/{place}/{digest}"] = (content, kind)
        return {"mediaType": kind, "digest": digest, "size": len(content)}

    files = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]}
    config = {
        "os": "linux",
        "architecture": container_engine.connect().version()["Arch"],
        "rootfs": files,
    }
    manifest = {
        "schemaVersion": 2,
        "mediaType": "application/vnd.docker.distribution.manifest.v2+json",
        "config": publish("blobs", json.dumps(config).encode(), "container.image.v1+json"),
        "layers": [publish("blobs", gzip.compress(layer), "image.rootfs.diff.tar.gzip")],
    }
    registry.pages["/v2/"] = b"{}"
    published = publish("manifests", json.dumps(manifest).encode(), "distribution.manifest.v2+json")
    registry.pages["/v2/bare/manifests/latest"] = registry.pages[
        f"/v2/bare/manifests/{published['digest']}"
    ]
    return f"127.0.0.1:{registry.port}/bare@{published['digest']}"


def test_an_image_is_pulled_once_and_one_without_a_shell_fails_no_entry(pod, container, registry):
    name = publish_image(registry, archive_of([Member("readme", b"No shell here.")]))
    open_runner(name)
    pulled = len(registry.requests)
    runner = open_runner(name)
    assert 0 < pulled == len(registry.requests)
    with pytest.raises(MachineFault, match="/bin/sh"):
        pod(check(PASS)).run(runner)
