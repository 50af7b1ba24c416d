from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0007_removed_rounds"),
    ]

    operations = [
        migrations.AddField(
            model_name="announcement",
            name="salt",
            field=models.CharField(blank=True, help_text="Version 0.1 had none.", max_length=64),
        ),
    ]
