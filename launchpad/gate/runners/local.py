"""The local runner: bubblewrap, with this machine's own programs."""

import os
import shutil
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from launchpad.errors import MachineFault
from launchpad.gate.archives import PROGRAM, Member
from launchpad.gate.runners.control_group import joining, memory_group
from launchpad.gate.runners.local_process import NOBODY, LocalSandbox
from launchpad.gate.runners.machine import (
    SYSTEM,
    Machine,
    covers,
    find_browsers,
    find_machine,
    mounts,
)
from launchpad.gate.runners.namespaces import BubblewrapFailed, Namespaces, namespaces
from launchpad.gate.runners.toolchains import Toolchain, ask, find_toolchain
from launchpad.gate.sandbox import (
    ENTRY_ID,
    MEMORY_BYTES,
    PROCESSES,
    SHARED_MEMORY_BYTES,
    Sandbox,
    folders,
    inside_file,
)
from launchpad.gate.supervisor import did_not_start
from launchpad.gate.transcript import LOCAL

PATH = "/machine/bin:/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin"
CPU_FOLDER = Path("/sys/devices/system/cpu")
# In place of the machine's own, which name its people and its neighbours.
ETC = {
    "passwd": f"entry:x:{ENTRY_ID}:{ENTRY_ID}::/tmp:/bin/sh\n",
    "group": f"entry:x:{ENTRY_ID}:\n",
    "hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
}


class LocalRunner:
    name = LOCAL

    def __init__(self, lent: Sequence[Toolchain] = ()) -> None:
        self._lent = lent

    def require(self, program: str) -> None:
        if program in ("node", "npm", "npx") and program not in find_machine().programs:
            raise MachineFault(
                "program_missing",
                f"The local runner uses this machine's {program}, and there is none.",
                remedy="Install Node.js with npm, and put it on PATH.",
            )

    def lacking(self, programs: Iterable[str]) -> set[str]:
        machine = find_machine(self._lent)
        return {program for program in programs if not _in_view(machine, program)}

    def version_of(self, program: str) -> str:
        """Return what the program that a check would start says of its version."""
        path = _in_view(find_machine(self._lent), program)
        return ask(path, "version" if program == "go" else "--version") if path else ""

    def lending(self, toolchains: Mapping[str, str]) -> "LocalRunner":
        return LocalRunner([find_toolchain(*wanted) for wanted in toolchains.items()])

    def toolchain(self) -> str:
        machine = find_machine(self._lent)
        # Without a compiler, a build may leave a part out and go on.
        programs = filter(None, [*machine.programs.values(), _in_view(machine, "cc")])
        return " ".join(f"{path}@{path.stat().st_mtime_ns}" for path in programs)

    def kit(self) -> list[Member]:
        wrapper = Member("bin/as-entry", inside_file("as-entry-local.sh"), PROGRAM)
        return [wrapper, *(Member(f"etc/{name}", text.encode()) for name, text in ETC.items())]

    @contextmanager
    def start(
        self, command: list[str], environment: dict[str, str], *, network: bool, files: int = 0
    ) -> Iterator[Sandbox]:
        machine = find_machine(self._lent)
        if "bwrap" not in machine.programs:
            raise MachineFault("no_sandbox", "The local runner needs bubblewrap.")
        if browsers := find_browsers():
            environment = environment | {"PLAYWRIGHT_BROWSERS_PATH": str(browsers)}
        environment = {"PATH": PATH, "LANG": "C.UTF-8", "TZ": "UTC"} | environment
        with memory_group(MEMORY_BYTES + files) as group, ExitStack() as stack:
            in_group, as_nobody = joining(group) if group else [], []
            try:
                if os.geteuid() == 0:
                    view = namespaces(_view_for_nobody(machine, network), environment)
                    as_nobody = _as_nobody(stack.enter_context(view))
                line = [*in_group, *as_nobody, *_bubblewrap(machine, network, files)]
                spaces = stack.enter_context(namespaces(line, environment))
            except BubblewrapFailed as failure:
                raise did_not_start(self, str(failure)) from None
            kinds = ["mount", "pid", "ipc", "uts", "cgroup", *([] if network else ["net"])]
            with spaces.entering(*kinds) as entering:
                line = [*in_group, *entering, *_confining(), *command]
                with LocalSandbox(line, environment, spaces, group) as sandbox:
                    yield sandbox


def _in_view(machine: Machine, program: str) -> Path | None:
    if found := shutil.which(program, path=PATH):
        shown = [*map(Path, SYSTEM), *machine.paths]
        if any(map(Path(found).resolve().is_relative_to, shown)):  # A link may lead out of view.
            return machine.programs.get(program, Path(found))
    return machine.programs.get(program)


def _confining() -> list[str]:
    """Return the start of a command line, whose rest has no more rights than process 1."""
    return [
        # This shell stays outside the process space. So if a signal ends it, no check sent that.
        *["sh", "-c", 'exec 3>&2 2>/dev/null; (exec "$@" 2>&3 3>&-); exit', "sandbox"],
        # Process 1's user namespace has only the entry's id, so `exec` drops all capabilities.
        *["nsenter", "--target=1", "--user", "--preserve-credentials", "--"],
        *["setpriv", "--no-new-privs", "setsid", "prlimit", f"--nproc={PROCESSES}", "--core=0"],
        *_usual_signals(),
    ]


@cache
def _usual_signals() -> list[str]:
    """Undo what `nohup` or `&` had this process ignore, if this machine's `env` can."""
    command = ["env", "--default-signal"]
    tried = subprocess.run(command, env={"PATH": PATH}, capture_output=True, check=False)
    return [] if tried.returncode else command


def _bubblewrap(machine: Machine, network: bool, files: int) -> list[str]:
    args = [str(machine.programs["bwrap"]), "--unshare-all", "--unshare-user", "--as-pid-1"]
    args += ["--share-net"] if network else []
    args += ["--new-session", "--die-with-parent", "--hostname", "sandbox", "--chdir", "/"]
    args += ["--uid", str(ENTRY_ID), "--gid", str(ENTRY_ID), "--proc", "/proc", "--dev", "/dev"]
    args += ["--size", str(SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"]
    for folder in folders(files):
        args += ["--perms", f"{folder.mode:o}", "--size", str(folder.size), "--tmpfs", folder.path]
    args += mounts(machine, network=network)
    args += covers(machine) if os.geteuid() else []  # Root's are in place already.
    # The C library counts CPUs in this file. An older one counts the folder's, if it can list it.
    args += ["--dir", str(CPU_FOLDER.parent), "--perms", "0311", "--dir", str(CPU_FOLDER)]
    args += ["--symlink", "/launchpad/cpus", str(CPU_FOLDER / "online")]
    for name, path in machine.programs.items():
        args += ["--symlink", str(path), f"/machine/bin/{name}"]
    for name in ETC.keys() - ({"hosts"} if network else set()):
        args += ["--symlink", f"/launchpad/etc/{name}", f"/etc/{name}"]
    return [*args, "--remount-ro", "/"]


def _view_for_nobody(machine: Machine, network: bool) -> list[str]:
    """Return bubblewrap's line for mounts in which any user reaches root's own interpreters."""
    return [
        *[str(machine.programs["bwrap"]), "--die-with-parent", "--dir", "/tmp"],
        *mounts(machine, network=network),
        *covers(machine),
        *["--dev-bind", "/dev", "/dev", "--bind", "/proc", "/proc", "--chdir", "/"],
    ]


def _as_nobody(view: Namespaces) -> list[str]:
    user = [f"--setuid={NOBODY}", f"--setgid={NOBODY}"]
    return ["nsenter", f"--target={view.pid}", "--mount", *user, "--"]
