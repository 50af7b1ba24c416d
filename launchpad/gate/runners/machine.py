"""The parts of this machine that the local runner shows, read-only: programs, and no home."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from launchpad.gate.runners.toolchains import Toolchain

SYSTEM = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"]
LIBRARIES = [Path(each, lib) for each in ("/usr", "/usr/local") for lib in ("lib", "lib64")]
SETTINGS = [
    "alternatives",
    "ld.so.cache",
    "fonts",
    "chromium",
    "chromium.d",
    "ssl/certs",
    "ssl/openssl.cnf",
    "pki/tls/certs",
    "pki/ca-trust",
]
NETWORK_SETTINGS = ["hosts", "resolv.conf", "nsswitch.conf"]


@dataclass(frozen=True)
class Machine:
    paths: list[Path]  # Each is shown where it is, since programs find their libraries by path.
    programs: dict[str, Path]
    libraries: set[Path]  # Where packages may have been installed for them.


def find_machine(lent: Iterable[Toolchain] = ()) -> Machine:
    python = Path(sys.executable).resolve()
    programs = {"python3": python, "python": python}
    if not python.is_relative_to(Path(sys.base_prefix).resolve()):  # A venv made of copies.
        programs = dict.fromkeys(programs, Path(sys.base_prefix, "bin", "python3").resolve())
    paths = [programs["python3"], Path(sys.base_prefix, "lib").resolve()]
    paths.append(Path(sys.base_prefix, "include").resolve())  # To build extensions.
    if bwrap := shutil.which("bwrap"):
        programs["bwrap"] = Path(bwrap).resolve()
        paths.append(programs["bwrap"])
    if (shim := shutil.which("node")) and (node := _real_node(shim)):
        programs["node"] = node
        paths += [node, node.parents[1] / "include" / "node"]
        if any(node.parents[1].glob("lib/libnode.so*")):  # As conda builds it.
            paths.append(node.parents[1] / "lib")
        npm = node.with_name("npm").resolve().parents[1]  # A link to npm/bin/npm-cli.js
        if (npm / "bin" / "npm-cli.js").is_file():
            programs |= {name: npm / "bin" / f"{name}-cli.js" for name in ("npm", "npx")}
            paths.append(npm)
    if browsers := find_browsers():
        paths.append(browsers)
    for toolchain in lent:
        programs |= toolchain.programs
        paths += toolchain.paths
    outside = [path for path in paths if not any(map(path.is_relative_to, SYSTEM))]
    return Machine(outside, programs, {*LIBRARIES, *(p for p in paths if p.name == "lib")})


def find_browsers() -> Path | None:
    """Find the browsers that Playwright has downloaded."""
    chosen = os.environ.get("PLAYWRIGHT_BROWSERS_PATH") or "~/.cache/ms-playwright"
    folder = Path(os.path.expanduser(chosen))  # noqa: PTH111 (Path's raises with no home.)
    return folder.resolve() if os.access(folder, os.X_OK) else None  # HOME may be another user's.


@cache
def _real_node(found: str) -> Path | None:
    path = Path(found).resolve()
    if (path.parents[1] / "lib" / "node_modules").is_dir() or path.parent == Path("/usr/bin"):
        return path
    # A version manager's shim: only Node itself knows where it is.
    asked = subprocess.run([found, "-p", "process.execPath"], capture_output=True, check=False)
    return None if asked.returncode else Path(os.fsdecode(asked.stdout.strip()))


def mounts(machine: Machine, *, network: bool) -> list[str]:
    """Return bubblewrap's arguments that mount these parts of the machine."""
    args = []
    for path in map(Path, SYSTEM):
        if path.is_symlink():
            args += ["--symlink", str(path.readlink()), str(path)]
        elif path.exists():
            args += ["--ro-bind", str(path), str(path)]
    settings = [Path("/etc", name) for name in SETTINGS + (NETWORK_SETTINGS if network else [])]
    for path in settings + machine.paths:
        # --dir makes folders that anyone can enter, which those that a mount implies are not.
        args += ["--dir", str(path.parent), "--ro-bind-try", str(path), str(path)]
    return args


def _installed_packages(library: Path) -> Iterator[Path]:
    """Yield the folders of the machine's Python and Node packages, except npm's own."""
    for pattern in ("python*/*-packages", "pypy*/*-packages", "node"):
        yield from library.glob(pattern)
    for modules in library.glob("node_modules*"):
        needed = {"npm"}
        with suppress(OSError, ValueError, KeyError):
            needed |= set(json.loads((modules / "npm/package.json").read_bytes())["dependencies"])
        yield from (each for each in modules.glob("*") if each.name not in needed)


def covers(machine: Machine) -> list[str]:
    """Return bubblewrap's arguments to show as empty what an entry must not lean on."""
    folders = {each.resolve() for lib in machine.libraries for each in _installed_packages(lib)}
    # Cogolf's answers would be in view wherever launchpad is installed beside the programs.
    folders.add(Path(__file__).resolve().parents[2] / "cogolf")
    args = []
    for each in sorted(folders):
        shown = any(map(each.is_relative_to, [*map(Path, SYSTEM), *machine.paths]))
        if shown and each.is_dir() and folders.isdisjoint(each.parents):
            args += ["--tmpfs", str(each), "--remount-ro", str(each)]
    return args
