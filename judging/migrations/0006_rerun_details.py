from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0005_draft_own_order"),
    ]

    operations = [
        migrations.AddField(
            model_name="rerun",
            name="details",
            field=models.CharField(
                blank=True,
                help_text="The salted file of its text.",
                max_length=64,
            ),
        ),
    ]
