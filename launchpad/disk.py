"""A full disk, which is a fault of the machine and says nothing about what was being written."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from launchpad.errors import MachineFault


class DiskFull(MachineFault):
    def __init__(self) -> None:
        super().__init__(
            "disk_full", "A disk is full.", remedy="Nothing was lost. Try again once it has room."
        )


def require_room(size: int, folder: Path | str) -> None:
    """Refuse a write that cannot fit, before it fills the disk and makes smaller ones fail too."""
    if size and shutil.disk_usage(folder).free < size:
        raise DiskFull


@contextmanager
def naming_a_full_disk() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise DiskFull from error
        raise
