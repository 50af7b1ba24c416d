"""Writing a backup while the site runs."""

from collections.abc import Iterator
from contextlib import suppress
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from accounts.admission import site_is_private
from hotpod.backup.manifest import FILES, MANIFEST, ROWS, Manifest
from hotpod.backup.rows import snapshot, tables, write_rows
from hotpod.config.store_check import require_own_store
from launchpad.times import stamp
from ledger.store import reaching_storage


def write_backup(target: IO[bytes]) -> None:
    loader = MigrationLoader(connection)
    migrations = _last_applied(loader)
    apps = loader.project_state(migrations).apps
    require_own_store(apps.get_model("rounds", "Pod").objects.values_list("bundle", flat=True))
    with ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, _manifest(migrations).model_dump_json())
        with snapshot():
            for table, model in tables(apps).items():
                with archive.open(f"{ROWS}{table}.jsonl", "w", force_zip64=True) as member:
                    write_rows(model, member)
        # A file is stored before any row names it, so the files come after the rows.
        for name, content in _stored_files():
            archive.writestr(FILES + name, content)


def _last_applied(loader: MigrationLoader) -> list[tuple[str, str]]:
    in_order = [
        step for leaf in loader.graph.leaf_nodes() for step in loader.graph.forwards_plan(leaf)
    ]
    applied = [step for step in dict.fromkeys(in_order) if step in loader.applied_migrations]
    return list(dict(applied).items())


def _manifest(migrations: list[tuple[str, str]]) -> Manifest:
    secrets = {"signing.key": settings.SIGNING_KEY, "secret.key": settings.SECRET_KEY}
    if settings.GITHUB_APP_FILE.exists():
        secrets["github-app.json"] = settings.GITHUB_APP_FILE.read_text()
    return Manifest.checked(
        "The backup",
        made_at=stamp(timezone.now()),
        migrations=migrations,
        secrets=secrets,
        private=site_is_private(),
    )


def _stored_files() -> Iterator[tuple[str, bytes]]:
    with reaching_storage():
        for name in _stored_names(""):
            # A launch form's upload goes when the form is sent.
            with suppress(FileNotFoundError), default_storage.open(name) as file:
                yield name, file.read()


def _stored_names(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):  # A new site has stored nothing.
        folders, files = default_storage.listdir(folder)
        yield from (folder + name for name in files if not name.startswith("."))
        for inner in folders:
            yield from _stored_names(f"{folder}{inner}/")
