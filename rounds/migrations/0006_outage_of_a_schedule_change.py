import re
from datetime import datetime
from typing import Any

from django.db import migrations, models

OUTAGE = re.compile(r"was down from (\S+Z) to (\S+Z) \(rule 2\.10\)\.$")


def read_outages(apps: Any, schema_editor: Any) -> None:
    """Earlier releases kept an outage's span only in the words of its reason."""
    for change in apps.get_model("rounds", "ScheduleChange").objects.all():
        if found := OUTAGE.search(change.reason):
            try:
                change.down_from, change.down_until = map(datetime.fromisoformat, found.groups())
            except ValueError:  # A creator's reason that only looks like one.
                continue
            change.save()


class Migration(migrations.Migration):
    dependencies = [("rounds", "0005_withheld_pod_words")]

    operations = [
        migrations.AddField(
            "schedulechange", "down_from", models.DateTimeField(blank=True, null=True)
        ),
        migrations.AddField(
            "schedulechange", "down_until", models.DateTimeField(blank=True, null=True)
        ),
        migrations.RunPython(read_outages, migrations.RunPython.noop),
    ]
