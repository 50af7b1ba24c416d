"""What the site derives from stored files, kept on this machine's disk for all of its processes.

A key must change whenever its content would. The cache knows nothing of withholding, so a caller
either checks for that first, or puts it in the key.
"""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings

from launchpad import limits
from launchpad.disk import naming_a_full_disk

READY, PART, BUILD_LOCK = "ready", "part", "build.lock"
SMALL_ITEMS = 200  # They are quick to make again, and each one slows `trim`.


@contextmanager
def cached(key: str, build: Callable[[Path], object]) -> Iterator[Path]:
    """Yield the folder that `build` filled, once, for this key. It stays until the block ends."""
    with naming_a_full_disk(), _in_use(_root() / key) as item:
        if not (item / READY).exists():
            with (item / BUILD_LOCK).open("w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not (item / READY).exists():
                    _build(item, build)
            trim()
        yield item / READY


def cached_bytes(key: str, make: Callable[[], bytes]) -> bytes:
    with cached(key, lambda folder: (folder / "content").write_bytes(make())) as folder:
        return (folder / "content").read_bytes()


def trim(limit: int = limits.CACHE_BYTES) -> None:
    """Delete the least recently used items, until the rest fit the limit and half the free disk."""
    items = sorted(_items())
    total = sum(size for _, size, _ in items)
    small = [item for _, size, item in items if size < limits.MIB]
    surplus = set(small[:-SMALL_ITEMS])
    limit = min(limit, (shutil.disk_usage(settings.DATA_DIR).free + total) // 2)
    for _, size, item in items:
        if (total > limit or item in surplus) and _delete_unless_in_use(item):
            total -= size


def clear() -> None:
    trim(0)


def _root() -> Path:
    return Path(settings.DATA_DIR, "cache")


def _build(item: Path, build: Callable[[Path], object]) -> None:
    part = item / PART
    shutil.rmtree(part, ignore_errors=True)  # A process that was killed leaves one.
    part.mkdir()
    try:
        build(part)
        for path in filter(Path.is_file, part.rglob("*")):
            with path.open("rb") as file:
                os.fsync(file.fileno())  # Or a power cut could leave it ready and empty.
        part.rename(item / READY)
    finally:
        shutil.rmtree(part, ignore_errors=True)


def _items() -> Iterator[tuple[int, int, Path]]:
    """Yield each item with the time of its last use and the bytes that it takes on the disk."""
    for item in _root().glob("*"):
        with suppress(FileNotFoundError):  # Another process is changing it.
            yield item.stat().st_mtime_ns, _size(item), item


def _size(folder: Path | os.DirEntry[str]) -> int:
    with os.scandir(folder) as found:
        return sum(_size(each) if each.is_dir() else 512 * each.stat().st_blocks for each in found)


@contextmanager
def _in_use(item: Path) -> Iterator[Path]:
    while True:
        _root().mkdir(mode=0o700, exist_ok=True)
        with suppress(FileExistsError):
            item.mkdir()
        with _locked(item, fcntl.LOCK_SH) as is_held:
            if is_held:
                os.utime(item)
                yield item
                return


def _delete_unless_in_use(item: Path) -> bool:
    with _locked(item, fcntl.LOCK_EX | fcntl.LOCK_NB) as is_held:
        if is_held:
            with suppress(FileNotFoundError):  # So that half of it is never taken for the whole.
                (item / READY).rename(item / PART)
            shutil.rmtree(item)
        return is_held


@contextmanager
def _locked(folder: Path, how: int) -> Iterator[bool]:
    """Yield whether the lock is held. It is not if the folder is busy, or was deleted meanwhile."""
    descriptor, is_held = None, False
    try:
        with suppress(FileNotFoundError, BlockingIOError):
            descriptor = os.open(folder, os.O_RDONLY)
            fcntl.flock(descriptor, how)
            is_held = os.path.samestat(os.fstat(descriptor), folder.stat())
        yield is_held
    finally:
        if descriptor is not None:
            os.close(descriptor)
