from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0007_relied_reruns"),
    ]

    operations = [
        migrations.AddField(
            model_name="judge",
            name="browser_only",
            field=models.BooleanField(default=False, help_text="Makes no re-runs of its own."),
        ),
    ]
