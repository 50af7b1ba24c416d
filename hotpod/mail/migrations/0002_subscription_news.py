from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("hotpod", "0004_move_mail"),  # It copies rows that lack this column.
        ("mail", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="subscription",
            name="news",
            field=models.BooleanField(default=False),
        ),
    ]
