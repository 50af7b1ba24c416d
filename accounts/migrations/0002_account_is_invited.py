from django.apps.registry import Apps
from django.db import migrations, models


def mark_those_who_signed_up(apps: Apps, schema_editor: object) -> None:
    """Only GitHub sign-in makes an account uninvited, and only an invitation makes an admin."""
    accounts = apps.get_model("accounts", "Account").objects
    accounts.filter(named_by_github=True, is_staff=False).update(is_invited=False)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="account",
            name="is_invited",
            field=models.BooleanField(default=True, help_text="False if it signed up by itself."),
        ),
        migrations.RunPython(mark_those_who_signed_up, migrations.RunPython.noop),
    ]
