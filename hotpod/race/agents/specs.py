"""Reads the text of an --agent option."""

import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from hotpod.race.agents.presets import HELPER_PACKAGES, PRESETS, Preset
from hotpod.race.agents.sandbox import require_sandbox
from launchpad.errors import MachineFault, WrongUsage
from launchpad.git.repo import Repo

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,39}")
_MODEL = re.compile(r"[^\s-]\S{0,199}")
_FORMS = f"Give one of {', '.join(PRESETS)}, with an optional :MODEL, or give NAME=COMMAND."


@dataclass(frozen=True)
class AgentSpec:
    name: str  # Standings are grouped by it.
    checkout: Path
    program: str
    command: str = ""
    preset: Preset | None = None
    model: str = ""
    own_files: tuple[str, ...] = ()  # The checkout's uncommitted files that the command names.


def parse_agent(text: str, checkout: Path) -> AgentSpec:
    """Read `PRESET`, `PRESET:MODEL` or `NAME=COMMAND`. `checkout` is the repository's top."""
    checkout = checkout.resolve()
    name = re.split("[:=]", text)[0]
    separator, rest = text[len(name) : len(name) + 1], text[len(name) + 1 :]
    if separator == "=":
        return _command(name, rest, checkout)
    if name not in PRESETS:
        raise _wrong(f"There is no agent preset called {name!r}.")
    if separator and not (_MODEL.fullmatch(rest) and rest.isprintable()):
        raise _wrong(f"In {text!r}, what follows the colon is not a model's name.")
    preset = PRESETS[name]
    program = _find(preset.program, preset.install, name)
    for helper in preset.helpers:
        _find(helper, f"sudo apt-get install {HELPER_PACKAGES[helper]} (on Linux only)", name)
    if "bwrap" in preset.helpers:
        require_sandbox(name)
    return AgentSpec(text, checkout, program, preset=preset, model=rest)


def _find(program: str, install: str, agent: str) -> str:
    if found := shutil.which(program):
        return str(Path(found).absolute())
    raise MachineFault(
        "program_missing",
        f"The agent {agent} needs the program {program}, which is not on PATH.",
        remedy=f"Install it: {install}",
    )


def _command(name: str, command: str, checkout: Path) -> AgentSpec:
    if not _NAME.fullmatch(name):
        raise _wrong(
            f"{name!r} cannot be an agent's name.",
            "Use up to 40 letters, digits, dots, dashes and underscores. "
            "Start with a letter or a digit.",
        )
    if not command.strip():
        raise _wrong(f"The agent {name} has no command after the equals sign.")
    own_files = _own_files(command, checkout)
    return AgentSpec(name, checkout, "/bin/sh", command, own_files=own_files)


def _own_files(command: str, checkout: Path) -> tuple[str, ...]:
    """Return the files of the checkout that the command names and that HEAD lacks."""
    found = []
    for word in _words(command):
        path = os.path.normpath(word)
        if os.path.isabs(path) or not os.path.isfile(checkout / path):  # noqa: PTH113, PTH117
            continue
        if path.startswith("../"):
            raise _wrong(
                f"{word} is outside the repository, and an agent runs in a copy of the repository.",
                f"Give its full path: {(checkout / path).resolve()}",
            )
        committed = Repo(checkout).attempt("cat-file", "-e", f"HEAD:{path}").returncode == 0
        if not committed and ".git" not in Path(path).parts:
            found.append(path)
    return tuple(dict.fromkeys(found))


def _words(command: str) -> list[str]:
    lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:  # The shell knows more than shlex does, such as here-documents.
        words = command.split()
    return [*words, *(word.partition("=")[2] for word in words if "=" in word)]


def _wrong(message: str, remedy: str = _FORMS) -> WrongUsage:
    return WrongUsage("bad_agent", message, remedy=remedy)
