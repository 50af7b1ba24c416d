"""Finds the container engine where the docker command would."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import docker
from docker.errors import DockerException
from docker.utils.config import load_general_config

from launchpad.errors import MachineFault

REQUEST_SECONDS = 120
SYSTEM_SOCKET = Path("/var/run/docker.sock")

START_ONE = (
    "Install and start Docker Engine, Docker Desktop, Colima or Podman, and check that"
    " `docker info` works for your user. For Podman: `systemctl --user start podman.socket`."
)
CONTROLLERS = (
    "The engine needs the control groups `memory` and `pids`. A rootless one needs cgroup v2, and"
    " `Delegate=cpu memory pids` for systemd's user@.service. On a Raspberry Pi, add"
    " `cgroup_enable=memory` to the kernel's command line."
)


def no_limits(what: str) -> MachineFault:
    message = f"The container engine cannot limit a check's {what}, so its results could differ."
    return MachineFault("no_limits", message, remedy=CONTROLLERS)


def connect() -> docker.APIClient:
    try:
        api = _chosen_engine()
        system = api.version().get("Os")
    except (DockerException, OSError):
        raise MachineFault("no_engine", "No container engine answers.", remedy=START_ONE) from None
    if system != "linux":
        raise MachineFault(
            "no_engine",
            f"The engine runs {system} containers.",
            remedy="Switch it to Linux containers.",
        )
    return api


def _chosen_engine() -> docker.APIClient:
    if os.environ.get("DOCKER_HOST"):
        return docker.from_env(timeout=REQUEST_SECONDS).api
    # Docker Desktop and Colima make themselves the current context.
    name = os.environ.get("DOCKER_CONTEXT") or load_general_config().get("currentContext")
    if name and name != "default":
        if not (context := docker.ContextAPI.get_context(name)):
            raise MachineFault(
                "no_engine",
                f"There is no docker context named {name!r}.",
                remedy="`docker context ls` lists them.",
            )
        return docker.APIClient(
            context.Host, tls=context.TLSConfig or False, timeout=REQUEST_SECONDS
        )
    return docker.APIClient(_usual_socket(), timeout=REQUEST_SECONDS)


def _usual_socket() -> str | None:
    """Find an engine's socket in the usual places. None leaves it to the client's default."""
    sockets = [SYSTEM_SOCKET]
    if runtime := os.environ.get("XDG_RUNTIME_DIR"):
        sockets += [Path(runtime, "docker.sock"), Path(runtime, "podman", "podman.sock")]
    return next((f"unix://{socket}" for socket in sockets if socket.exists()), None)


def error_in(step: dict[str, Any]) -> str:
    """Return the error in one step of a pull or a build. Docker is dropping the field `error`."""
    return str((step.get("errorDetail") or {}).get("message") or step.get("error", "")).strip()


@contextmanager
def engine_faults() -> Iterator[None]:
    try:
        yield
    except (DockerException, OSError) as error:
        usual = "Check `docker info` and its free disk space, then try again."
        raise MachineFault(
            "engine_failed",
            f"The container engine failed: {error}",
            remedy=CONTROLLERS if re.search("cgroup|controller", str(error)) else usual,
        ) from None
