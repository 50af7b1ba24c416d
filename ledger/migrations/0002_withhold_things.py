import json
from typing import Any

from django.db import migrations, models


def find_decisions(apps: Any, schema_editor: Any) -> None:
    """Each hash was withheld by the first record that lists it."""
    withheld, records = apps.get_model("ledger", "Withheld"), apps.get_model("ledger", "Record")
    for record in records.objects.filter(chain="site", kind="admin.withhold").order_by("-index"):
        hashes = json.loads(record.body)["data"]["hashes"]
        withheld.objects.filter(subject__in=hashes).update(decision=record.index)


class Migration(migrations.Migration):
    dependencies = [("ledger", "0001_initial")]

    operations = [
        migrations.RenameField("withheld", "hash", "subject"),
        migrations.AlterField(
            "withheld",
            "subject",
            models.CharField(
                help_text="A file's hash, or a thing's name.",
                max_length=128,
                primary_key=True,
                serialize=False,
            ),
        ),
        migrations.AddField(
            "withheld",
            "decision",
            models.PositiveBigIntegerField(default=0, help_text="Its index on the site's chain."),
        ),
        migrations.RunPython(find_decisions, migrations.RunPython.noop),
    ]
