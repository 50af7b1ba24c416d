"""A Podman service with storage and a network namespace of its own."""

import os
import resource
import shutil
import subprocess
from contextlib import contextmanager

import docker

from tests.launchpad.gate.pods import wait_until
from tests.support.machine import unavailable


@contextmanager
def podman_service(folder):
    """Yield its address and a client."""
    if os.geteuid() or not (shutil.which("podman") and shutil.which("runc")):
        unavailable("needs Podman and runc, as root")
    # Podman's own defaults are over what a machine that is itself a container may allow.
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    settings = folder / "containers.conf"
    settings.write_text(
        f'[containers]\ndefault_ulimits = ["nofile={files}:{files}", "nproc=4096:4096"]\n'
    )
    own = [f"--{name}={folder / name}" for name in ("root", "runroot", "tmpdir")]
    own += [f"--network-config-dir={folder / 'networks'}", "--storage-driver=vfs"]
    own += ["--runtime=runc", "--cgroup-manager=cgroupfs", "--events-backend=none"]
    apart = ["unshare", "--net", "--mount", "sh", "-c", 'mount -t tmpfs tmpfs /run && exec "$@"']
    socket = folder / "socket"
    command = [*apart, "-", "podman", *own, "system", "service", "--time=0", f"unix://{socket}"]
    environment = os.environ | {"CONTAINERS_CONF": str(settings)}
    # Podman's monitor, conmon, leaves a file named oom in the working folder.
    with subprocess.Popen(command, cwd=folder, env=environment) as service:
        try:
            wait_until(lambda: socket.exists() or service.poll() is not None)
            with docker.APIClient(f"unix://{socket}", timeout=300) as api:
                yield f"unix://{socket}", api
        finally:
            service.terminate()
