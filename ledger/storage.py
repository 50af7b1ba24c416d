import os
import secrets
from functools import partial
from pathlib import Path
from typing import Any

from django.core.files.base import File
from django.core.files.storage import FileSystemStorage


class WholeFileStorage(FileSystemStorage):
    """A file appears whole or not at all, and is on disk before a receipt is given for it."""

    def _save(self, name: str, content: "File[Any]") -> str:
        target = Path(self.path(name))
        if not target.parent.is_dir():
            target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _flush_names(target.parent.parent)
        part = target.with_name(f".part-{secrets.token_hex(8)}")
        try:
            with open(part, "xb", opener=partial(os.open, mode=0o600)) as file:
                file.writelines(content.chunks())
                file.flush()
                os.fsync(file.fileno())
            part.replace(target)
        except OSError:
            part.unlink(missing_ok=True)  # Or a full disk would be kept full.
            raise
        _flush_names(target.parent)
        return name


def _flush_names(folder: Path) -> None:
    """Without this, a power cut can undo a rename, or the making of a folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
