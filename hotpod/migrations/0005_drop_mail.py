from django.db import migrations


class Migration(migrations.Migration):
    """Drop the old mail tables. PostgreSQL cannot do that in the transaction that copies them."""

    dependencies = [("hotpod", "0004_move_mail")]

    operations = [migrations.DeleteModel("Delivery"), migrations.DeleteModel("Subscription")]
