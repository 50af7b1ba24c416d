"""The app's configuration, which installs the ledger's triggers."""

from django.apps import AppConfig
from django.db.models.signals import post_migrate

from ledger.guards import install_guards


class LedgerConfig(AppConfig):
    name = "ledger"

    def ready(self) -> None:
        # After every migrate, because SQLite drops a table's triggers when it alters the table.
        post_migrate.connect(install_guards, sender=self)
