"""Evidence, stored under the SHA-256 of its content."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import gettempdir

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from launchpad.canonical import canonical_json, sha256
from launchpad.disk import DiskFull, require_room
from launchpad.documents import Document
from launchpad.errors import MachineFault, Refusal
from ledger import cache
from ledger.models import Heartbeat, Withheld

PROBE = "probe"
WITHHELD = "An admin has withheld this text. The admin log says why."

logger = logging.getLogger(__name__)


class StorageDown(MachineFault):
    def __init__(self) -> None:
        super().__init__(
            "storage_down",
            "The site's file storage is full, or cannot be reached.",
            remedy="Nothing was lost. Try again soon.",
        )


def _path(digest: str) -> str:
    return f"{digest[:2]}/{digest}"


@contextmanager
def reaching_storage() -> Iterator[None]:
    """Turn any storage error into StorageDown, and put its cause only in the log."""
    try:
        yield
    except Exception as error:  # Each backend has errors of its own.
        logger.error("the file storage failed: %s: %s", type(error).__name__, error)
        raise StorageDown from None


def has(digest: str) -> bool:
    with reaching_storage():
        return default_storage.exists(_path(digest))


@contextmanager
def outage_on_failure(size: int) -> Iterator[None]:
    """If the block cannot write its `size` bytes, stop the heartbeat until they can be written.

    The heartbeat's own write is small, and would still fit on a disk that has no room for these.
    """
    try:
        yield
    except (StorageDown, DiskFull):
        logger.error("%s bytes could not be written", size)
        cache.trim()  # This may make room for the next try.
        Heartbeat.note_unwritten(size)
        raise StorageDown from None


def put(content: bytes) -> str:
    with outage_on_failure(len(content)):
        return write(content)


def write(content: bytes) -> str:
    """Store a file without using the database. The caller must report a failure as an outage."""
    digest = sha256(content)
    with reaching_storage():
        if not default_storage.exists(_path(digest)):
            default_storage.save(_path(digest), ContentFile(content))
    return digest


def put_document(document: Document) -> str:
    """Store a document as canonical JSON, and return its hash."""
    return put(canonical_json(document.as_json()))


def get(digest: str) -> bytes:
    with reaching_storage():
        try:
            with default_storage.open(_path(digest)) as file:
                content: bytes | None = file.read()
        except FileNotFoundError:
            content = None
    if content is None or sha256(content) != digest:
        raise _damaged(digest)
    return content


def size(digest: str) -> int:
    with reaching_storage(), suppress(FileNotFoundError):
        return default_storage.size(_path(digest))
    raise _damaged(digest)


def _damaged(digest: str) -> MachineFault:
    return MachineFault(
        "damaged_file",
        f"The stored file {digest} is missing or damaged.",
        remedy="The operator can put it back from a backup.",
    )


def prove_writable(size: int = 0) -> None:
    """Raise unless the store takes a write, and both it and this machine have room for `size`."""
    with reaching_storage():
        if size:
            cache.trim()
            require_room(size, settings.DATA_DIR)
            require_room(size, gettempdir())
            default_storage.save(PROBE, ContentFile(os.urandom(size)))
        default_storage.save(PROBE, ContentFile(b"Rewritten every few seconds.\n"))


def get_public(digest: str, *subjects: str) -> bytes:
    """Return a file unless it is withheld. `subjects` name the things that it is part of."""
    require_shown(digest, *subjects, hash=digest)
    return get(digest)


def require_shown(*subjects: str, **facts: str) -> None:
    if withheld := Withheld.objects.filter(subject__in=subjects).first():
        raise Refusal(
            "withheld",
            f"An admin has withheld this content: {withheld.reason}",
            remedy="Its hash stays public, and the admin log has the decision.",
            rule="7.4",
            **facts,
        )


def is_withheld(*subjects: str) -> bool:
    return Withheld.objects.filter(subject__in=subjects).exists()


def withheld_subjects() -> set[str]:
    return set(Withheld.objects.values_list("subject", flat=True))
