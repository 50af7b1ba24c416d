import errno
import io
import os
import shutil
from unittest.mock import Mock

import pytest

from hotpod.backup.writing import write_backup
from launchpad.canonical import sha256
from launchpad.errors import MachineFault
from ledger import store


def test_a_full_disk_is_named_in_the_log_and_keeps_no_part(world, monkeypatch, caplog):
    (world.folder / "files" / sha256(b"A deposit.")[:2]).mkdir(parents=True, exist_ok=True)
    monkeypatch.setattr(os, "fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
    with pytest.raises(store.StorageDown):
        store.put(b"A deposit.")
    assert "No space left" in caplog.text
    assert list((world.folder / "files").rglob(".part-*")) == []


def test_a_file_is_whole_and_private(world):
    content = bytes(range(256)) * 600  # Django hands it over in three chunks.
    digest = store.put(content)
    stored = world.folder / "files" / digest[:2] / digest
    assert stored.read_bytes() == content
    assert [path.stat().st_mode & 0o777 for path in (stored, stored.parent)] == [0o600, 0o700]


def test_a_file_and_the_names_that_lead_to_it_are_flushed(world, monkeypatch):
    store.prove_writable()
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: flushed.append(os.fstat(descriptor).st_ino))
    digest = store.put(b"A deposit.")
    stored = world.folder / "files" / digest[:2] / digest
    assert flushed == [path.stat().st_ino for path in (stored.parents[1], stored, stored.parent)]


def test_a_backup_without_the_sites_files_is_refused(world, game):
    shutil.rmtree(world.folder / "files")
    with pytest.raises(MachineFault, match="files are not in"):
        write_backup(io.BytesIO())
