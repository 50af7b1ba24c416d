"""Unpacks the gate's cached environment around an agent's copy.

The layers were made for /deps and /work in a sandbox, so the paths in them are rewritten."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad.errors import MachineFault
from launchpad.gate.environments.layers import Layer
from launchpad.gate.environments.setup import Setup, toolchains
from launchpad.gate.runners.machine import find_machine
from launchpad.gate.runners.toolchains import find_toolchain
from launchpad.gate.transcript import LOCAL

_SANDBOX_PATH = re.compile(rb"(?<![\w./}$)-])(?=/(?:deps|work|machine)(?![\w.-]))")
# Of the files in these folders, those that can hold a path of the sandbox.
_WITH_PATHS = {
    "bin": re.compile(".*"),
    ".bin": re.compile(".*"),
    "venv": re.compile(r"pyvenv\.cfg"),
    "site-packages": re.compile(r".*\.(pth|egg-link)|_.*editable.*\.py|_\w+\.py"),
    "cargo": re.compile(r"config\.toml"),
}
_LARGEST_SCRIPT = 1 << 20
# With the first, a command such as `npx some-agent` could not fetch the agent.
_GATE_ONLY = {"npm_config_offline", "LAUNCHPAD_PYTEST_PLUGINS"}


@dataclass(frozen=True)
class Dependencies:
    ready: bool
    programs: list[Path] = field(default_factory=list)  # Folders for the start of PATH.
    variables: dict[str, str] = field(default_factory=dict)
    in_copy: list[str] = field(default_factory=list)  # What was added among the project's files.


def unpack(setup: Setup, root: Path) -> Dependencies:
    """Fill root/deps, and add to the checkout in root/work what the project's build added."""
    if setup.runner.name != LOCAL:
        return Dependencies(ready=False)
    machine = root / "machine/bin"
    machine.mkdir(parents=True)
    wanted = toolchains(setup.sides.suite.environment).items()
    for name, program in find_machine(find_toolchain(*each) for each in wanted).programs.items():
        (machine / name).symlink_to(program)
    with TemporaryDirectory(dir=root) as folder:
        merged = Path(folder, "merged")
        for name in ("deps", "work"):
            (merged / name).mkdir(parents=True)
        layers = [each for part in setup.parts for each in part.sources if isinstance(each, Layer)]
        # Each has a folder of its own, so that it cannot write through a link of an earlier one.
        for index, layer in reversed(list(enumerate(layers))):
            _extract(layer.archive, Path(folder, str(index)))
            list(_move_missing(Path(folder, str(index)), merged))
        _relocate(merged, root)
        list(_move_missing(merged / "deps", root / "deps"))
        added = list(_move_missing(merged / "work", root / "work"))
    variables = {name: value for part in setup.parts for name, value in part.variables.items()}
    folders = [each for part in reversed(setup.parts) for each in part.path]
    return Dependencies(
        True,
        [Path(_moved(each, root)) for each in folders] + ([machine] if setup.parts else []),
        {name: _moved(value, root) for name, value in variables.items() if name not in _GATE_ONLY},
        [str(path.relative_to(root / "work")) for path in added],
    )


def _extract(archive: Path, folder: Path) -> None:
    folder.mkdir()
    command = ["tar", "--no-same-owner", "-xf", str(archive), "-C", str(folder)]
    ended = subprocess.run(command, capture_output=True, check=False, start_new_session=True)
    if ended.returncode:
        said = ended.stderr.decode(errors="replace").strip()[-500:]
        raise MachineFault("unpacking_failed", f"The dependencies could not be unpacked: {said}")


def _move_missing(source: Path, target: Path) -> Iterator[Path]:
    """Move into `target` whatever it lacks, and yield each new path."""
    for old in list(source.iterdir()):
        new = target / old.name
        if not os.path.lexists(new):
            yield old.rename(new)
        elif all(each.is_dir() and not each.is_symlink() for each in (old, new)):
            yield from _move_missing(old, new)


def _moved(text: str, root: Path) -> str:
    return os.fsdecode(_SANDBOX_PATH.sub(lambda _: os.fsencode(root), os.fsencode(text)))


def _relocate(folder: Path, root: Path) -> None:
    with_paths = _WITH_PATHS.get(folder.name)
    for entry in list(os.scandir(folder)):
        if entry.is_symlink():
            link = Path(entry.path)
            if (target := _moved(str(link.readlink()), root)) != str(link.readlink()):
                link.unlink()
                link.symlink_to(target)
        elif entry.is_dir():
            _relocate(Path(entry.path), root)
        elif with_paths and with_paths.fullmatch(entry.name) and entry.is_file():
            _rewrite(Path(entry.path), root)


def _rewrite(file: Path, root: Path) -> None:
    if file.stat().st_size > _LARGEST_SCRIPT or b"\0" in (content := file.read_bytes()):
        return
    old = os.fsdecode(content)
    if (new := _moved(old, root)) == old:
        return
    first, _, rest = new.partition("\n")
    if first.startswith(f"#!{root}") and " " in str(root):  # Such a line cannot quote a space.
        first = f"#!/usr/bin/env -S {shlex.quote(first[2:])}"
        new = f"{first}\n{rest}"
    file.chmod(file.stat().st_mode | 0o200)
    file.write_bytes(os.fsencode(new))
