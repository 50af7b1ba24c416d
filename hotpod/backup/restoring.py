"""Restoring a backup into an empty database and store."""

from zipfile import ZipFile

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from hotpod.backup.manifest import FILES, ROWS, Manifest
from hotpod.backup.rows import load_rows, tables
from hotpod.config.folders import private_file
from launchpad.errors import Invalid, Refusal
from ledger.guards import install_guards
from ledger.identity import site_exists
from ledger.store import reaching_storage


def restore_backup(archive: ZipFile, manifest: Manifest) -> None:
    """Load a backup into tables of its own version. If this fails, it can be run again."""
    if site_exists():
        raise Refusal(
            "site_exists",
            "This database already holds a site, and a restore overwrites nothing.",
            remedy="Give it a new --data folder, and an empty database if you use PostgreSQL.",
        )
    executor = MigrationExecutor(connection)
    if unknown := set(manifest.migrations) - set(executor.loader.graph.nodes):
        raise Invalid(
            "newer_backup",
            f"A later version of Hotpod made this backup: it needs {'.'.join(min(unknown))}.",
            remedy="Upgrade, and restore it again.",
        )
    if manifest.private:
        private_file(settings.PRIVATE_FILE)
    executor.migrate(manifest.migrations)
    install_guards(connection.alias)  # Only the `migrate` command does that by itself.
    for name in archive.namelist():
        if name.startswith(FILES):
            content = ContentFile(archive.read(name))
            with reaching_storage():
                default_storage.save(name.removeprefix(FILES), content)
    models = tables(executor.loader.project_state(manifest.migrations).apps)
    with transaction.atomic():  # Foreign keys are checked at its end.
        for table, model in models.items():
            with archive.open(f"{ROWS}{table}.jsonl") as lines:
                load_rows(model, lines)
