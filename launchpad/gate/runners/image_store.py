"""Pulls, builds and looks up images through the container engine."""

import os
import re
import sys
from collections.abc import Iterable
from contextlib import suppress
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


def resolve(tag: str) -> str:
    """Return the tag's image by its digest, or by its id if no registry has it."""
    api, (name, version) = connect(), parse_repository_tag(tag)
    with engine_faults():
        try:
            image = api.inspect_image(tag)
        except NotFound:
            _pull(api, name, version or "latest")
            image = api.inspect_image(tag)
        # An image that was tagged anew is still in the registry that it came from.
        digests = sorted(image["RepoDigests"] or [], key=lambda it: not it.startswith(f"{name}@"))
        # Some engines give a digest to an image that was never pushed.
        in_a_registry = (digest for digest in digests if _look_up(api, digest, None) is not False)
        pinned = next(in_a_registry, None) or _keep(api, image["Id"])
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
        return _look_up(connect(), image, {})
    return None


def _look_up(api: APIClient, image: str, login: dict[str, str] | None) -> bool | None:
    usual, api.timeout = api.timeout, LOOKUP_SECONDS
    try:
        api.inspect_distribution(image, auth_config=login)
    except APIError as error:
        return False if _ABSENT.search(str(error.explanation)) else None
    except (DockerException, OSError):
        return None
    finally:
        api.timeout = usual
    return True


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
