from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_account_is_invited")]

    operations = [
        # A key that exists keeps every right.
        migrations.AddField(
            "key",
            "scopes",
            models.CharField(
                default="enter judge create", help_text="Separated by spaces.", max_length=100
            ),
            preserve_default=False,
        ),
        migrations.AddField("key", "expires_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField(
            "login", "asked", models.JSONField(default=dict, help_text="A LoginForm.")
        ),
    ]
