import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0001_initial"),
        ("rounds", "0003_try_unopened_rounds_again"),
    ]

    operations = [
        migrations.CreateModel(
            name="Hidden",
            fields=[
                (
                    "round",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="hidden",
                        serialize=False,
                        to="rounds.round",
                    ),
                ),
                ("commitment", models.CharField(max_length=64)),
                ("deposit", models.CharField(blank=True, max_length=64)),
                ("sealed_at", models.DateTimeField()),
                ("deposit_is_bad", models.BooleanField(default=False)),
                (
                    "fallback_reason",
                    models.TextField(blank=True, help_text="Why the creator has to reveal them."),
                ),
                (
                    "revealed_by",
                    models.CharField(
                        blank=True,
                        choices=[("platform", "platform"), ("agent", "agent")],
                        max_length=8,
                    ),
                ),
                (
                    "house_has_tried",
                    models.BooleanField(default=False, help_text="To run them on every entry."),
                ),
                (
                    "reveal_record",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.record",
                    ),
                ),
                (
                    "seal_record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.record",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "hidden checks",
            },
        ),
    ]
