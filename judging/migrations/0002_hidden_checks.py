import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0001_initial"),
        ("rounds", "0002_one_index_for_a_rounds_entries"),
    ]

    operations = [
        migrations.CreateModel(
            name="HiddenRun",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "hash",
                    models.CharField(help_text="Of the salted run in the store.", max_length=64),
                ),
                ("passed", models.PositiveIntegerField()),
                ("total", models.PositiveIntegerField()),
                (
                    "failed",
                    models.JSONField(default=list, help_text="The first tests that did not pass."),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hidden_runs",
                        to="rounds.entry",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="hidden_runs",
                        to="judging.seat",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("seat", "entry"), name="one_hidden_run_a_seat")
                ],
            },
        ),
    ]
