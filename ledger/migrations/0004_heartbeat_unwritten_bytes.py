from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0003_event"),
    ]

    operations = [
        migrations.AddField(
            model_name="heartbeat",
            name="unwritten_bytes",
            field=models.PositiveBigIntegerField(
                default=0,
                help_text="The size of a write that failed. The next beat must write as much.",
            ),
        ),
    ]
