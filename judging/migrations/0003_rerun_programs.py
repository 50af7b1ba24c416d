from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0002_hidden_checks"),
    ]

    operations = [
        migrations.AddField(
            model_name="rerun",
            name="excused",
            field=models.BooleanField(default=False, help_text="It failed with other programs."),
        ),
        migrations.AddField(
            model_name="rerun",
            name="programs",
            field=models.JSONField(blank=True, default=dict, help_text="Each one's version."),
        ),
    ]
