from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0010_questions_and_usage"),
    ]

    operations = [
        migrations.AddField(
            model_name="pod",
            name="site_reruns",
            field=models.BooleanField(default=False, help_text="Judges may rely on the site's."),
        ),
    ]
