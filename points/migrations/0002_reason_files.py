from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("points", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="placing",
            name="reason_file",
            field=models.CharField(
                blank=True,
                help_text="The salted file of the reason. Version 0.1 had none.",
                max_length=64,
            ),
        ),
    ]
