"""Finished installs, as archives named by all that went into them."""

import os
import shutil
import threading
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

import platformdirs

UNUSED_SECONDS = 14 * 24 * 3600

_locks: dict[str, threading.Lock] = {}


def lock(key: str) -> threading.Lock:
    """Return the lock that keeps two threads from making the same archive."""
    return _locks.setdefault(key, threading.Lock())


def cache_folder() -> Path:
    home = os.environ.get("LAUNCHPAD_HOME") or platformdirs.user_cache_dir("launchpad")
    return Path(home, "dependencies")


def find(key: str) -> Path | None:
    path = cache_folder() / f"{key}.tar"
    try:
        os.utime(path)
    except FileNotFoundError:
        return None
    return path


def keep(key: str, archive: IO[bytes]) -> Path:
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    # By rename, so that another process never finds half of it.
    with NamedTemporaryFile(dir=folder, delete=False) as partial:
        shutil.copyfileobj(archive, partial)
    kept = Path(partial.name).replace(folder / f"{key}.tar")
    now = kept.stat().st_mtime  # By the same clock as the other files' times.
    for old in folder.iterdir():
        with suppress(FileNotFoundError):
            if old.stat().st_mtime < now - UNUSED_SECONDS:
                old.unlink()
    return kept
