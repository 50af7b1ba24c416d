import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("replays", "0001_initial")]

    operations = [
        migrations.RenameModel(old_name="Fixture", new_name="Pairing"),
        migrations.AlterField(
            model_name="pairing",
            name="league",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pairings",
                to="replays.league",
            ),
        ),
    ]
