"""The compilers and interpreters that the local runner lends to a suite that asks for them."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.specifiers import SpecifierSet

from launchpad.errors import MachineFault

_ASK_PYTHON = (
    "import json, platform, sys;"
    " print(json.dumps([platform.python_version(), sys.base_prefix, *sys.version_info[:2]]))"
)


@dataclass(frozen=True)
class Toolchain:
    programs: dict[str, Path]
    paths: list[Path]  # What the programs need in view.


@cache
def find_toolchain(program: str, version: str) -> Toolchain:
    """Find `go`, `cargo` of a rustup channel, or `python3` within a range of versions."""
    finders = {"go": _go, "cargo": _rust, "python3": _python}
    if found := finders[program](version):
        return found
    wanted = f"{program} {version}".strip()
    raise MachineFault(
        "program_missing",
        f"The local runner uses this machine's {wanted}, and there is none.",
        remedy=f"Install {wanted}, and put it on PATH.",
    )


def ask(*command: str | Path) -> str:
    # From the root, where no project's file chooses or downloads another toolchain.
    quiet = os.environ | {"GOTOOLCHAIN": "local", "RUSTUP_AUTO_INSTALL": "0"}
    if not shutil.which(command[0]):
        return ""
    asked = subprocess.run(command, capture_output=True, check=False, cwd="/", env=quiet)
    return "" if asked.returncode else os.fsdecode(asked.stdout.strip())


def _in_folder(root: str, *names: str) -> Toolchain | None:
    folder = Path(root).resolve()
    if not root or not (folder / "bin" / names[0]).exists():
        return None
    programs = {name: (folder / "bin" / name).resolve() for name in names}
    found = {name: path for name, path in programs.items() if path.exists()}
    return Toolchain(found, [folder, *(p for p in found.values() if not p.is_relative_to(folder))])


def _go(_: str) -> Toolchain | None:
    return _in_folder(ask("go", "env", "GOROOT"), "go", "gofmt")


def _rust(channel: str) -> Toolchain | None:
    """Return the toolchain itself, since rustup's stand-ins for it need their owner's home."""
    root = channel and ask("rustc", f"+{channel}", "--print", "sysroot")
    tools = ["rustc", "rustdoc", "rustfmt", "cargo-fmt", "cargo-clippy", "clippy-driver"]
    return _in_folder(root or ask("rustc", "--print", "sysroot"), "cargo", *tools)


def _python(versions: str) -> Toolchain | None:
    wanted = SpecifierSet(versions)
    if wanted.contains(".".join(map(str, sys.version_info[:3]))):
        return Toolchain({}, [])  # The runner always has the one that runs launchpad.
    answers = [json.loads(said) for each in _pythons() if (said := ask(each, "-c", _ASK_PYTHON))]
    for version, prefix, major, minor in sorted(answers, key=lambda answer: answer[2:]):
        if wanted.contains(version):
            python = Path(prefix, "bin", f"python{major}.{minor}").resolve()
            folders = [Path(prefix, name).resolve() for name in ("lib", "include")]
            return Toolchain({"python3": python, "python": python}, [python, *folders])
    return None


def _pythons() -> Iterator[Path]:
    """List those on PATH, and those that pyenv and uv have installed."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (Path's raises with no home.)
    folders = [*map(Path, os.get_exec_path())]
    folders += Path(os.environ.get("PYENV_ROOT") or home / ".pyenv").glob("versions/3*/bin")
    folders += home.glob(".local/share/uv/python/*/bin")
    for folder in folders:
        yield from folder.glob("python3.[1-9][0-9]")
