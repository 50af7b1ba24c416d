"""The container runner: a pinned image on a Docker Engine, with every limit in the transcript."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from typing import Any, Self

from docker.errors import APIError, NotFound
from docker.types import LogConfig

from launchpad.errors import MachineFault
from launchpad.gate.archives import PROGRAM, Member
from launchpad.gate.runners.container_engine import connect, engine_faults, error_in, no_limits
from launchpad.gate.runners.container_process import KILLED, OUT_OF_MEMORY, ContainerSandbox
from launchpad.gate.sandbox import (
    CPUS,
    MEMORY_BYTES,
    PROCESSES,
    SHARED_MEMORY_BYTES,
    Sandbox,
    folders,
    inside_file,
)

LABEL = "hotpod.gate"
# Process 1 only waits, and so collects the orphans. It exits as KILLED only if it really was.
# It turns core files off itself, since Podman drops its configured limits if it is given any.
# Podman may not report a kill for memory, so this process is the last to be killed, and tells.
_INIT = f"""ulimit -c 0
score=/proc/self/oom_score_adj
({{ read -r own <$score && echo $((own + 100)) >$score; }} 2>/dev/null; exec "$@") && exit
code=$?
grep -qs '^oom_kill [1-9]' /sys/fs/cgroup/memory.events /sys/fs/cgroup/memory/memory.oom_control &&
  exit {OUT_OF_MEMORY}
exit $((code == {KILLED} || code == {OUT_OF_MEMORY} ? 1 : code))"""
FIRST_PROCESS = ["/bin/sh", "-c", _INIT, "init"]
# Podman makes these writable even on a read-only root, so an entry could pass only there.
PODMANS_SCRATCH = ["/run", "/var/tmp"]


class ContainerRunner:
    def __init__(self, image: str) -> None:
        self.name = image
        self._api = connect()
        with engine_faults():
            self._image_id: str = self._find_image()
            info = self._api.info()
            if info.get("CgroupDriver") == "none":  # It would accept the limits, and ignore them.
                raise no_limits("memory")
            # An engine refuses more CPUs than it has, and any quota without the CPU controller.
            # The supervisor still keeps the check to its CPUs.
            self._cpus: int = min(CPUS, info["NCPU"]) if info.get("CpuCfsQuota") else 0
            is_podman = "BuildahVersion" in info
            self._read_only: list[str] = PODMANS_SCRATCH if is_podman else []
            # A gate that was killed leaves a stopped container, with no files in it.
            with suppress(APIError):  # Another gate is already at it.
                self._api.prune_containers({"label": LABEL, "until": "1h"})

    def _find_image(self) -> str:
        with suppress(NotFound):
            return str(self._api.inspect_image(self.name)["Id"])
        errors = ["an image named by its id alone cannot be pulled"]
        if "@" in self.name:
            print(f"Pulling {self.name}. This is done once.", file=sys.stderr, flush=True)
            try:
                steps = self._api.pull(self.name, stream=True, decode=True)
                errors = list(filter(None, map(error_in, steps)))
            except APIError as error:
                errors = [str(error.explanation)]
        if errors:
            raise MachineFault(
                "no_image",
                f"The engine does not have the image {self.name}: {errors[0]}",
                remedy=f"Run `docker pull {self.name}`, or `docker load` a copy of it.",
            )
        return str(self._api.inspect_image(self.name)["Id"])

    def require(self, program: str) -> None:
        """Accept any program, since what an image lacks, it lacks on every machine."""

    def lacking(self, programs: Iterable[str]) -> set[str]:
        return set()

    def lending(self, toolchains: Mapping[str, str]) -> Self:
        return self

    def toolchain(self) -> str:
        return self._image_id

    def kit(self) -> list[Member]:
        return [Member("bin/as-entry", inside_file("as-entry-container.sh"), PROGRAM)]

    @contextmanager
    def start(
        self, command: list[str], environment: dict[str, str], *, network: bool, files: int = 0
    ) -> Iterator[Sandbox]:
        with engine_faults():
            container = self._api.create_container(
                self._image_id,
                entrypoint=FIRST_PROCESS,
                command=command,
                environment=environment,
                user="0:0",
                hostname="sandbox",
                working_dir="/",
                stdin_open=True,
                labels=[LABEL],
                healthcheck={"test": ["NONE"]},
                host_config=self._host_config(network, files),
                use_config_proxy=False,  # A proxy's address can hold a password.
            )["Id"]
        try:
            self._require_limits(container)
            with closing(ContainerSandbox(self._api, container)) as sandbox:
                with engine_faults():
                    self._api.start(container)
                yield sandbox
        finally:
            with engine_faults(), suppress(NotFound):
                self._api.remove_container(container, force=True, v=True)

    def _require_limits(self, container: str) -> None:
        """Refuse to run where the engine has dropped a limit, as it does without its controller."""
        with engine_faults():
            kept = self._api.inspect_container(container)["HostConfig"]
        for name, key in {"memory": "Memory", "processes": "PidsLimit"}.items():
            if (kept.get(key) or 0) <= 0:
                raise no_limits(name)

    def _host_config(self, network: bool, files: int) -> Any:
        memory = MEMORY_BYTES + files
        writable = {path: f"exec,size={size},mode={mode:o}" for path, size, mode in folders(files)}
        return self._api.create_host_config(
            network_mode=os.environ.get("LAUNCHPAD_INSTALL_NETWORK") if network else "none",
            read_only=True,
            tmpfs=writable | dict.fromkeys(self._read_only, "ro"),
            shm_size=SHARED_MEMORY_BYTES,
            nano_cpus=self._cpus * 10**9,
            mem_limit=memory,
            memswap_limit=memory,
            pids_limit=PROCESSES,
            cap_drop=["ALL"],
            cap_add=["SETUID", "SETGID", "KILL", "DAC_OVERRIDE"],
            security_opt=["no-new-privileges"],
            log_config=LogConfig(type="none"),
        )
