from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("judging", "0006_rerun_details"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="relied_on",
            field=models.ManyToManyField(
                blank=True,
                help_text="The site's re-runs that it used.",
                related_name="ballots",
                to="judging.rerun",
            ),
        ),
    ]
