"""Pinning a runner that is given by tag or Dockerfile, on the private engine."""

import json
from uuid import uuid4

import pytest

from launchpad.errors import Invalid, MachineFault
from launchpad.gate.archives import Member, archive_of
from launchpad.gate.runners.image_store import is_public
from launchpad.gate.runners.images import pin_runner
from launchpad.gate.transcript import DEFAULT_IMAGE
from tests.launchpad.gate.pods import PASS, check
from tests.launchpad.gate.test_container_engine import publish_image
from tests.support import docker
from tests.support.pods import pod_file


@pytest.mark.parametrize("name", ["local", DEFAULT_IMAGE, f"sha256:{'0' * 64}"])
def test_a_pinned_name_needs_no_engine(tmp_path, name):
    assert pin_runner(name, tmp_path) == name


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [
        ("Dockerfile", "no Dockerfile at"),
        ("./ci", "no Dockerfile at"),
        ("go lang", "is not `local`"),
        ("sha256:abc", "is not `local`"),
        ("golang@sha256:abc", "is not `local`"),
    ],
)
def test_a_mistyped_runner_is_refused(tmp_path, monkeypatch, wanted, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Invalid, match=cause):
        pin_runner(wanted, tmp_path)


def test_a_tag_is_pulled_once_and_keeps_its_digest_while_a_registry_has_it(
    container, registry, tmp_path, capsys, pytestconfig
):
    pinned = publish_image(registry, archive_of([Member("readme", uuid4().bytes)]))
    tag, _, digest = pinned.partition("@")
    assert pin_runner(tag, tmp_path) == pinned
    assert ": Download complete" in capsys.readouterr().err
    del registry.pages["/v2/bare/manifests/latest"]
    docker.engine().tag(pinned, alias := f"alias-{uuid4().hex}")
    (tmp_path / alias).write_text("A script that has the image's name.")
    assert [pin_runner(name, tmp_path) for name in (tag, alias)] == [pinned, pinned]
    assert is_public(pinned) is (None if pytestconfig.getoption("--podman") else True)
    docker.engine().remove_image(alias)

    registry.pages[f"/v2/bare/manifests/{digest}"] = 503
    assert (pin_runner(tag, tmp_path), is_public(pinned)) == (pinned, None)
    unknown = json.dumps({"errors": [{"code": "MANIFEST_UNKNOWN", "message": "manifest unknown"}]})
    registry.pages[f"/v2/bare/manifests/{digest}"] = (unknown.encode(), "application/json", 404)
    assert is_public(pinned) is False
    assert pin_runner(tag, tmp_path) == docker.engine().inspect_image(tag)["Id"]
    with pytest.raises(MachineFault, match="cannot pull it"):
        pin_runner(f"{tag}:absent", tmp_path)


def test_a_dockerfile_is_built_once_and_pod_check_says_how_to_publish_it(launchpad, pod, container):
    dockerfile = f"FROM {container.name}\nCOPY tool /tool\n"
    made = pod(
        pod_file(runner=None)
        | check(f"grep -q sharp /tool && {PASS}")
        | {"ci/Dockerfile": dockerfile, "tool": "sharp", "broken.docker": f"{dockerfile}COPY no /"}
    )
    ended = launchpad("pod", "check", made.repo.path, "--runner", "ci/Dockerfile", "--json")
    image = pin_runner("ci/Dockerfile", made.repo.path)
    assert (ended.code, ": COPY tool /tool" in ended.err) == (0, True)
    assert f"write `runner: {image}`" in ended.json["notes"][-2]
    assert f"`docker tag {image} NAME`" in ended.json["notes"][-1]
    assert pin_runner(f"launchpad-runner:{image[7:19]}", made.repo.path) == image
    with pytest.raises(Invalid, match=r"did not build: .*COPY"):
        pin_runner("broken.docker", made.repo.path)
