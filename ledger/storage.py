import os
import secrets
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage


class WholeFileStorage(FileSystemStorage):
    """A file appears whole or not at all, and is on disk before a receipt is given for it.

    It works on bare descriptors: in a rush, each spare system call hands the GIL to another thread.
    """

    def _save(self, name: str, content: "File[Any]") -> str:
        path, _, leaf = self.path(name).rpartition(os.sep)
        folder, part = _open_folder(path), f".part-{secrets.token_hex(8)}"
        try:
            file = os.open(part, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600, dir_fd=folder)
            _write_and_close(file, content.chunks())
            os.replace(part, leaf, src_dir_fd=folder, dst_dir_fd=folder)
            os.fsync(folder)  # Without this, a power cut can undo the rename.
        except OSError:
            with suppress(FileNotFoundError):
                os.unlink(part, dir_fd=folder)  # Or a full disk would be kept full.
            raise
        finally:
            os.close(folder)
        return name


def _open_folder(path: str) -> int:
    """One that is missing is made, so that it too outlasts a power cut."""
    with suppress(FileNotFoundError):
        return os.open(path, os.O_RDONLY)
    parent = _open_folder(str(Path(path).parent))
    try:
        Path(path).mkdir(mode=0o700, exist_ok=True)
        os.fsync(parent)
    finally:
        os.close(parent)
    return os.open(path, os.O_RDONLY)


def _write_and_close(file: int, chunks: Iterable[bytes]) -> None:
    try:
        for chunk in chunks:
            while chunk:
                chunk = chunk[os.write(file, chunk) :]
        os.fsync(file)
    finally:
        os.close(file)
