from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("hotpod", "0005_drop_mail"),
    ]

    operations = [
        migrations.AddField(
            model_name="act",
            name="running_until",
            field=models.DateTimeField(help_text="Renewed while the act runs.", null=True),
        ),
    ]
