from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from hotpod.mail.models import Delivery, Subscription


def migrate(targets=None):
    executor = MigrationExecutor(connection)
    return executor.migrate(targets or executor.loader.graph.leaf_nodes()).apps


def test_a_stored_site_keeps_its_subscriptions_and_deliveries(transactional_db, world, game):
    account, round = world.creator.account.pk, game.round.pk
    old = migrate([("hotpod", "0003_launch_drafts")])
    subscription = {"account_id": account, "address": "a@example.org", "is_confirmed": True}
    subscription |= {"link_sent_at": world.now, "judging": True, "pick": False}
    delivery = {"account_id": account, "round_id": round, "notice": "pick", "handed_back": True}
    delivery |= {"retry_at": world.now, "failures": 2, "last_error": "No.", "tried_at": world.now}
    old.get_model("hotpod", "Subscription").objects.create(**subscription)
    old.get_model("hotpod", "Delivery").objects.create(**delivery)
    migrate()
    assert list(Subscription.objects.values(*subscription)) == [subscription]
    assert list(Delivery.objects.values(*delivery)) == [delivery]
    Delivery.objects.create(**delivery | {"notice": "merge"})
