"""Tar archives: the only way that files enter or leave a sandbox."""

import io
import os
import re
import tarfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO, NamedTuple

from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile, read_files

FILE, PROGRAM, LINK = 0o644, 0o755, 0o777

# Names that mean the same on every system, and in a URL.
_PLAIN_NAME = re.compile(r"\w([\w .,+=@()-]{0,98}[\w)])?", re.ASCII)
_DEEPEST = 8


class Member(NamedTuple):
    path: str
    content: bytes
    mode: int = FILE


def committed(repo: Repo, files: Iterable[TreeFile]) -> Iterator[Member]:
    for file, content in read_files(repo, files):
        mode = LINK if file.is_link else PROGRAM if file.is_executable else FILE
        yield Member(file.path, content, mode)


def write_archive(target: IO[bytes], members: Iterable[Member]) -> None:
    with tarfile.open(fileobj=target, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path, content, mode in members:
            header = tarfile.TarInfo(path)
            header.mode = mode
            if mode == LINK:
                header.type, header.linkname = tarfile.SYMTYPE, os.fsdecode(content)
            else:
                header.size = len(content)
            archive.addfile(header, io.BytesIO(content))


def archive_of(members: Iterable[Member]) -> bytes:
    target = io.BytesIO()
    write_archive(target, members)
    return target.getvalue()


def regular_files(source: IO[bytes], largest: int, room: int) -> dict[str, bytes]:
    """Read an archive's plainly named files, up to the limits. It may be cut short."""
    files = {}
    with suppress(tarfile.TarError), tarfile.open(fileobj=source, mode="r|") as archive:
        for header in archive:
            fits = header.size <= min(largest, room) and is_plain_path(header.name)
            if fits and header.isreg() and (content := archive.extractfile(header)):
                files[header.name] = content.read()
                room -= header.size
    return files


def is_plain_path(path: str) -> bool:
    parts = path.split("/")
    return len(parts) <= _DEEPEST and all(map(_PLAIN_NAME.fullmatch, parts))
