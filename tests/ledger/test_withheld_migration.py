import pytest
from django.core.management import call_command

from accounts.administration import withhold
from ledger.models import Withheld
from rounds.withholding import decisions_in_force, restore


@pytest.mark.rule("7.4")
def test_what_a_stored_site_withheld_stays_withheld_and_can_be_restored(transactional_db, world):
    shared, other = "a" * 64, "b" * 64
    withhold(world.admin, "A leak.", "one entry", [shared])
    withhold(world.admin, "Abuse.", "another", [shared, other])
    before = set(Withheld.objects.values_list("subject", "reason", "decision"))

    call_command("migrate", "ledger", "0001", verbosity=0)
    call_command("migrate", verbosity=0)

    assert set(Withheld.objects.values_list("subject", "reason", "decision")) == before
    restore(world.admin, "A mistake.", decisions_in_force()[0].index)
    assert Withheld.objects.get().subject == shared
