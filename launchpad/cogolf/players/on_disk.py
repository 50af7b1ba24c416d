"""A player that is a file or a folder on this machine."""

import os
from collections.abc import Iterator
from pathlib import Path

from launchpad import limits
from launchpad.cogolf.players import BUILT_IN, Program, in_work
from launchpad.errors import WrongUsage
from launchpad.gate.archives import PROGRAM, Member

INTERPRETERS = {".py": "python3", ".js": "node", ".mjs": "node", ".sh": "sh"}
MAIN_FILES = ["player", *(f"player{suffix}" for suffix in INTERPRETERS)]


def program_at(path: Path) -> Program:
    """Load a player from one file, or from a folder without its links and dot files."""
    if path.is_file():
        main, files = path.name, [path]
    elif path.is_dir():
        main, files = _main_file(path), list(_files_under(path))
    else:
        raise WrongUsage(
            "no_such_player",
            f"{path} is not a file, a folder or a built-in player.",
            remedy=f"The built-in players are {' and '.join(BUILT_IN)}.",
        )
    size = sum(file.stat().st_size for file in files)
    limits.check_size(f"The player {path}", size, limits.REPOSITORY_BYTES)
    top = path if path.is_dir() else path.parent
    members = [Member(f.relative_to(top).as_posix(), f.read_bytes(), PROGRAM) for f in files]
    interpreter = INTERPRETERS.get(Path(main).suffix.lower())
    return Program([interpreter, f"./{main}"] if interpreter else [f"./{main}"], in_work(members))


def _main_file(folder: Path) -> str:
    for name in MAIN_FILES:
        if (folder / name).is_file():
            return name
    raise WrongUsage(
        "no_such_player",
        f"The folder {folder} has no program to start.",
        remedy=f"Name it one of {', '.join(MAIN_FILES)}.",
    )


def _files_under(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files = (Path(folder, name) for name in names if not name.startswith("."))
        yield from (file for file in files if file.is_file() and not file.is_symlink())
