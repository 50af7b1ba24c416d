"""A saved copy of a site's rows and files, which is quicker to restore than to make again."""

import shutil
from copy import deepcopy

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction

from ledger.models import Chain, Record
from tests.support.machine import PACKAGES


class Snapshot:
    def __init__(self, folders, keep_in):
        """Save the product's rows, and copy `folders` into the folder `keep_in`."""
        self.files = keep_in
        for folder in folders:
            shutil.copytree(folder, keep_in / folder.name)
        rows = {
            model: list(model.objects.order_by("pk"))
            for model in apps.get_models()
            if model.__module__.partition(".")[0] in PACKAGES
        }
        self.rows = {model: found for model, found in rows.items() if found}
        for record in self.rows[Record]:
            record.pk = None  # They follow the first record, whose id differs in each test.

    @transaction.atomic
    def restore(self, folder):
        """Add the rows to a new site, and copy the saved folders into `folder`."""
        shutil.copytree(self.files, folder, dirs_exist_ok=True)
        rows = deepcopy(self.rows)
        for model, saved in rows.items():
            # A new site already has its switches, its own chain and that chain's first record.
            model.objects.bulk_create(saved, ignore_conflicts=True)
        Chain.objects.bulk_update(rows[Chain], ["length", "head"])
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(rows)):
                cursor.execute(statement)
