"""Loading Django for a command."""

import fcntl
import os
import sys
from pathlib import Path
from typing import Annotated

import django
import typer
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from launchpad.errors import MachineFault

DataOption = Annotated[
    Path | None, typer.Option(envvar="HOTPOD_DATA", metavar="DIR", help="The site's data folder.")
]


def load_django(data: Path | None) -> None:
    if data:
        os.environ["HOTPOD_DATA"] = str(data.resolve())
    os.environ["DJANGO_SETTINGS_MODULE"] = "hotpod.settings"
    django.setup()
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise MachineFault(
            "database_unreachable",
            f"The database cannot be used: {error}",
            remedy="Check DATABASE_URL, or unset it to use SQLite.",
        ) from None


def load_site(data: Path | None, *, upgrade: bool = False) -> None:
    """Load Django, and check that the database is of this version and this signing key.

    A new site is set up. One that exists is changed only with `upgrade`, so that an operator can
    look at it before taking a backup.
    """
    load_django(data)
    from ledger.identity import establish_identity
    from rounds.rules_versions import current_rules

    _migrate(upgrade=upgrade)
    is_new = establish_identity()
    if is_new and not upgrade:
        print(f"This made a new site, with its data in {settings.DATA_DIR}", file=sys.stderr)
    if is_new or upgrade:
        current_rules()


def _migrate(*, upgrade: bool) -> None:
    from ledger.identity import site_exists

    # A site and its worker are often started together.
    with (settings.DATA_DIR / "migrate.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if site_exists() and not upgrade:
            raise MachineFault(
                "upgrade_needed",
                "The site's database is of an earlier version of Hotpod, and was left as it is.",
                remedy="Run `hotpod backup FILE`, and then `hotpod serve`, which upgrades it.",
            )
        call_command("migrate", interactive=False, verbosity=0)
