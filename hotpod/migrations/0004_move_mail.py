from django.db import migrations

COLUMNS = {
    "subscription": "account_id, address, is_confirmed, link_sent_at, judging, pick, waiting, reveal",
    "delivery": "account_id, round_id, notice, handed_back, retry_at, failures, last_error, tried_at",
}


class Migration(migrations.Migration):
    """Copy the mail rows into the mail app's tables."""

    dependencies = [("hotpod", "0003_launch_drafts"), ("mail", "0001_initial")]

    operations = [
        migrations.RunSQL(
            f"INSERT INTO mail_{table} ({columns}) SELECT {columns} FROM hotpod_{table}",
            f"INSERT INTO hotpod_{table} ({columns}) SELECT {columns} FROM mail_{table}; DELETE FROM mail_{table}",
        )
        for table, columns in COLUMNS.items()
    ]
