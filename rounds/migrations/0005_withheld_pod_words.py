from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("rounds", "0004_round_merge_confirmation")]

    operations = [
        migrations.RenameField("pod", "title", "written_title"),
        migrations.RenameField("pod", "pitch", "written_pitch"),
        migrations.AddField(
            "pod",
            "words_withheld",
            models.BooleanField(default=False, help_text="Its title and pitch."),
        ),
    ]
