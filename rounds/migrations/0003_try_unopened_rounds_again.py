from typing import Any

from django.db import migrations


def forget_trials(apps: Any, schema_editor: Any) -> None:
    """Earlier releases let a round open with problems that now hold it."""
    rounds = apps.get_model("rounds", "Round").objects.using(schema_editor.connection.alias)
    rounds.filter(phase="briefed").update(tried_commit="")


class Migration(migrations.Migration):
    dependencies = [
        ("rounds", "0002_one_index_for_a_rounds_entries"),
    ]

    operations = [migrations.RunPython(forget_trials, migrations.RunPython.noop)]
