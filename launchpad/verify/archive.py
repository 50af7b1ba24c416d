"""Reads an untrusted zip file, or the folder it was unpacked to, with limits on its size."""

import hashlib
import os
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from launchpad import limits
from launchpad.verify.format import FILES, LARGEST, LINE_BYTES, MANIFEST
from launchpad.verify.report import Disproved, fail, require

# A site compresses nothing, so only a file that was zipped again comes near these.
UNPACKED_BYTES_ALWAYS_ALLOWED = 64 * limits.MIB
MAX_COMPRESSION_RATIO = 20
IGNORED_PREFIXES = ("._", ".DS_Store", "Thumbs.db", "desktop.ini")  # Made by file managers.


class Member(NamedTuple):
    path: str
    size: int
    open: Callable[[], IO[bytes]]


class Archive:
    def __init__(self, members: Iterable[Member]) -> None:
        members = [m for m in members if not _last_part(m.path).startswith(IGNORED_PREFIXES)]
        manifests = [m.path for m in members if _last_part(m.path) == MANIFEST]
        if not manifests:
            raise Disproved(
                "archive",
                f"This is not a round's evidence: it lacks {MANIFEST}.",
                "A settled round's page has the download.",
            )
        top = min(manifests, key=len).removesuffix(MANIFEST)  # Zipping a folder keeps its name.
        self._members: dict[str, Member] = {}
        for member in members:
            name = member.path.removeprefix(top)
            holds = f"The evidence holds {name:.100}"
            require(name not in self._members, "archive", f"{holds} more than once.")
            limit = LARGEST.get(FILES if name.startswith(FILES) else name)
            if limit is None or not member.path.startswith(top):
                fail("archive", f"{holds}, which is not part of it.")
            limits.check_size(f"The member {name:.100}", member.size, limit)
            self._members[name] = member

    @property
    def names(self) -> set[str]:
        return set(self._members)

    def read(self, name: str, limit: int = limits.REPOSITORY_BYTES) -> bytes:
        with self._open(name) as file:
            size = self._members[name].size
            limits.check_size(f"The member {name}", size, limit)
            return file.read(size + 1)  # The limit holds even if the header is false.

    def sha256(self, name: str) -> str:
        digest = hashlib.sha256()
        with self._open(name) as file:
            while chunk := file.read(limits.MIB):
                digest.update(chunk)
        return digest.hexdigest()

    def lines(self, name: str) -> Iterator[bytes]:
        with self._open(name) as file:
            while line := file.readline(LINE_BYTES + 1):
                limits.check_size(f"A line of {name}", len(line), LINE_BYTES)
                yield line

    @contextmanager
    def _open(self, name: str) -> Iterator[IO[bytes]]:
        require(name in self._members, "archive", f"The evidence lacks {name}.")
        with _reporting_damage(), self._members[name].open() as file:
            yield file


@contextmanager
def open_archive(source: Path | str | IO[bytes]) -> Iterator[Archive]:
    with ExitStack() as stack:
        if isinstance(source, Path | str):
            if Path(source).is_dir():
                yield Archive(_unpacked(Path(source)))
                return
            source = stack.enter_context(Path(source).open("rb"))
        size = source.seek(0, os.SEEK_END)
        with _reporting_damage():
            zip_file = stack.enter_context(ZipFile(source))
        archive = Archive(_zipped(zip_file))
        limits.check_size(
            "What the zip file unpacks to",
            sum(info.file_size for info in zip_file.infolist()),
            max(UNPACKED_BYTES_ALWAYS_ALLOWED, MAX_COMPRESSION_RATIO * size),
            remedy="Use the file as the site gave it.",
        )
        yield archive


def _unpacked(folder: Path) -> Iterator[Member]:
    if (folder / MANIFEST).is_file():  # A folder that was named by mistake may be vast.
        for path in filter(Path.is_file, folder.rglob("*")):
            name = path.relative_to(folder).as_posix()
            yield Member(name, path.stat().st_size, partial(_open_file, path))


def _zipped(zip_file: ZipFile) -> Iterator[Member]:
    for info in zip_file.infolist():
        path = info.filename.replace("\\", "/")  # As some of Windows's tools write it.
        # Python unpacks the other methods with no bound, whatever size they declare.
        plain = info.compress_type in (ZIP_STORED, ZIP_DEFLATED) and not info.flag_bits & 1
        require(plain, "archive", f"{path:.100} is encrypted, or neither stored nor deflated.")
        if info.file_size or not path.endswith("/"):
            yield Member(path, info.file_size, partial(zip_file.open, info))


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _last_part(path: str) -> str:
    return path.rpartition("/")[2]


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    # A damaged offset makes a seek fail, with OSError or ValueError.
    except (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError) as error:
        raise Disproved(
            "archive",
            f"This zip file is damaged or incomplete: {error}",
            "Download the evidence again.",
        ) from None
