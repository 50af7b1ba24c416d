from django.db import migrations, models

import ledger.models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0002_withhold_things"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cursor",
                    models.CharField(default=ledger.models.new_cursor, max_length=24, unique=True),
                ),
                (
                    "batch",
                    models.PositiveBigIntegerField(help_text="Set after its commit.", null=True),
                ),
                (
                    "audience",
                    models.CharField(blank=True, help_text="Empty for everyone.", max_length=200),
                ),
                ("at", models.DateTimeField()),
                ("kind", models.CharField(max_length=60)),
                ("pod", models.CharField(blank=True, max_length=39)),
                ("data", models.JSONField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["batch"], name="events_in_order"),
                    models.Index(fields=["audience", "batch"], name="events_of_an_audience"),
                ],
            },
        ),
    ]
