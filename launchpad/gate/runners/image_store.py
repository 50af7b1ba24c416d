"""Pulls, builds and looks up images through the container engine."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from typing import Any

from docker import APIClient
from docker.errors import APIError, DockerException, NotFound
from docker.utils import parse_repository_tag

from launchpad.errors import Invalid, MachineFault
from launchpad.gate.runners.container_engine import connect, engine_faults, error_in
from launchpad.text import printable

KEPT_AS = "launchpad-runner"
LOOKUP_SECONDS = 10
# What a registry says of an image that it lacks. Docker Hub says "denied" for that too.
_ABSENT = re.compile(r"manifest unknown|name unknown|denied|unauthorized|no basic auth")
# Podman gives a digest to these names, which no registry has.
_OWN_NAME = re.compile(rf"localhost/|docker\.io/library/{KEPT_AS}@")


class _Found(IntEnum):
    """What a registry has under a digest. A later one is the better to pin."""

    NOTHING = 0
    UNKNOWN = 1
    IMAGE = 2
    INDEX = 3  # An image for each kind of processor.


def resolve(tag: str) -> str:
    """Return the tag's image by its digest, or by its id if no registry has it."""
    api, (name, version) = connect(), parse_repository_tag(tag)
    with engine_faults():
        try:
            image = api.inspect_image(tag)
        except NotFound:
            _pull(api, name, version or "latest")
            image = api.inspect_image(tag)
        # Some engines give a digest to an image that was never pushed. One that was tagged anew
        # is still in the registry that it came from.
        in_a_registry = [
            (found, f"/{name}@" in f"/{digest}", digest)
            for digest in image["RepoDigests"] or []
            if not _OWN_NAME.match(digest) and (found := _look_up(api, digest, None))
        ]
        pinned = max(in_a_registry)[-1] if in_a_registry else _keep(api, image["Id"])
    _tell(f"{tag} is pinned as {pinned}.")
    return pinned


def build(dockerfile: Path, context: Path) -> str:
    """Return the id of the image. The engine's cache makes a second build give the same one."""
    api = connect()
    _tell(f"Building {dockerfile}.")
    with engine_faults():
        try:
            steps = api.build(
                path=str(context.resolve()),
                dockerfile=str(dockerfile.resolve()),
                network_mode=os.environ.get("LAUNCHPAD_INSTALL_NETWORK"),
                rm=True,
                forcerm=True,
                decode=True,
            )
            image, error = _follow(steps)
        except APIError as refusal:
            image, error = "", str(refusal.explanation)
        if error or not image:
            raise Invalid(
                "build_failed",
                f"{dockerfile} did not build: {error or 'the engine made no image'}",
                remedy="Fix it and try again. If it needs BuildKit or build arguments, run"
                " `docker build --tag my-runner` with them, and use `--runner my-runner`.",
            )
        _keep(api, image)
    _tell(f"{dockerfile} is pinned as {image}.")
    return image


def is_public(image: str) -> bool | None:
    """Return whether its registry gives it out without a login, or None if that is not known."""
    with suppress(MachineFault):
        found = _look_up(connect(), image, {})
        return None if found == _Found.UNKNOWN else bool(found)
    return None


def _look_up(api: APIClient, image: str, login: dict[str, str] | None) -> _Found:
    usual, api.timeout = api.timeout, LOOKUP_SECONDS
    try:
        api.inspect_distribution(image, auth_config=login)
    except APIError as error:
        found = _found_despite(str(error.explanation))
        if found and isinstance(error, NotFound):  # Podman lacks this route.
            # It always uses its own logins, so it cannot tell that an image is public.
            return min(_ask_podman(api, image), _Found.INDEX if login is None else _Found.UNKNOWN)
        return found
    except (DockerException, OSError):
        return _Found.UNKNOWN
    finally:
        api.timeout = usual
    return _Found.IMAGE


def _ask_podman(api: APIClient, image: str) -> _Found:
    route = f"{api.base_url}/v4.0.0/libpod/manifests/{image}/json"
    try:
        answer = api.get(route, timeout=LOOKUP_SECONDS)
        if not answer.ok:
            return _found_despite(answer.text)
        return _Found.INDEX if answer.json().get("manifests") else _Found.IMAGE
    except OSError:
        return _Found.UNKNOWN


def _found_despite(error: str) -> _Found:
    return _Found.NOTHING if _ABSENT.search(error) else _Found.UNKNOWN


def _pull(api: APIClient, name: str, version: str) -> None:
    _tell(f"Pulling {name}:{version}. This is done once.")
    try:
        _, error = _follow(api.pull(name, version, stream=True, decode=True))
    except APIError as refusal:
        error = str(refusal.explanation)
    if error:
        raise MachineFault(
            "no_image",
            f"The engine does not have the image {name}:{version}, and cannot pull it: {error}",
            remedy="Check its spelling and the network. A private one needs `docker login`.",
        )


def _follow(steps: Iterable[dict[str, Any]]) -> tuple[str, str]:
    """Show a pull's or a build's progress. Return the id that it made, and its error."""
    image, shown = "", set()
    for step in steps:
        if error := error_in(step):
            return "", error
        image = step.get("aux", {}).get("ID", image)
        if output := step.get("stream", "").rstrip():
            _tell(output)
        elif "status" in step:
            line = ": ".join(filter(None, [step.get("id"), step["status"]]))
            if line not in shown:  # A layer repeats its status for every chunk.
                shown.add(line)
                _tell(line)
    return image, ""


def _keep(api: APIClient, image: str) -> str:
    """Tag the only copy of an image, so that `docker image prune` spares it."""
    api.tag(image, KEPT_AS, image.removeprefix("sha256:")[:12])
    return image


def _tell(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)
