from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0003_hidden_checks"),
    ]

    operations = [
        migrations.AddField(
            model_name="round",
            name="merge_confirmation",
            field=models.CharField(blank=True, max_length=64),
        ),
    ]
