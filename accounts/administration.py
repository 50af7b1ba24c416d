"""What an admin may do to people and switches. Each action lands on the admin log (rule 7.3)."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction

from accounts.models import Account, Bar, Standing, Switches
from launchpad.errors import Forbidden, NotFound, Refusal
from launchpad.protocol.admin_records import (
    AdminLiftBar,
    AdminRecord,
    AdminReinstate,
    AdminRemoveAdmin,
    AdminSetStanding,
    AdminSetSwitch,
    AdminStartSeason,
    AdminSuspend,
    AdminWithhold,
)
from launchpad.protocol.records import SeasonStarted
from ledger import cache
from ledger.admin_log import log_action
from ledger.locking import LockedChain, lock_chain
from ledger.models import Withheld
from ledger.store import withheld_subjects


@contextmanager
def admin_action(admin: Account, action: AdminRecord) -> Iterator[LockedChain]:
    """Lock the site's chain and log an admin's action, in one transaction with its change."""
    if not admin.is_staff or admin.is_suspended:
        raise Forbidden(
            "not_an_admin", "Only an admin may do this.", remedy="Ask an admin.", rule="7.3"
        )
    with lock_chain() as chain:
        log_action(chain, admin.actor, action.model_copy(update={"by": admin.username}))
        yield chain


def set_switch(admin: Account, reason: str, switch: str, *, on: bool) -> None:
    with admin_action(admin, AdminSetSwitch(reason=reason, switch=switch, on=on)):
        switches = Switches.current()
        setattr(switches, switch, on)
        switches.save()


def start_season(admin: Account, reason: str) -> None:
    with admin_action(admin, AdminStartSeason(reason=reason)) as chain:
        switches = Switches.current()
        switches.season += 1
        switches.save()
        chain.record(SeasonStarted(season=switches.season), admin.actor)


def set_standing(admin: Account, reason: str, account: Account, standing: Standing) -> None:
    with admin_action(
        admin, AdminSetStanding(reason=reason, account=account.username, standing=str(standing))
    ):
        Account.objects.filter(pk=account.pk).update(standing=standing)


def set_suspended(admin: Account, reason: str, account: Account, *, suspended: bool) -> None:
    action = AdminSuspend if suspended else AdminReinstate
    with admin_action(admin, action(reason=reason, account=account.username)):
        if suspended:
            require_another_account(admin, account)
        Account.objects.filter(pk=account.pk).update(is_suspended=suspended)
        if account.is_staff:
            _require_an_admin_left()


def require_another_account(admin: Account, account: Account) -> None:
    if account.pk == admin.pk:
        raise Refusal(
            "own_account",
            "An admin cannot suspend its own account, since it could not then reinstate it.",
            remedy="Ask another admin.",
        )


def remove_admin(admin: Account, reason: str, account: Account) -> None:
    with admin_action(admin, AdminRemoveAdmin(reason=reason, account=account.username)):
        rights = Account.objects.filter(pk=account.pk, is_staff=True)
        if not rights.update(is_staff=False, is_superuser=False):
            raise Refusal("no_admin_rights", f"{account.username} is not an admin.")
        _require_an_admin_left()


def _require_an_admin_left() -> None:
    """Refuse a change that leaves no active admin. The caller holds the site's lock."""
    if not Account.objects.filter(is_staff=True, is_suspended=False).exists():
        raise Refusal(
            "last_admin",
            "The site would have no admin left who can act.",
            remedy="First make another, on the server: `hotpod invite NAME --admin`.",
        )


def lift_bar(admin: Account, reason: str, account: Account) -> None:
    with admin_action(admin, AdminLiftBar(reason=reason, account=account.username)) as chain:
        if not Bar.objects.filter(account=account, lifted_at=None).update(lifted_at=chain.now):
            raise Refusal(
                "not_barred",
                f"{account.username} is not barred.",
                remedy="The house page lists the bars.",
                rule="4.15",
            )


def withhold(
    admin: Account, reason: str, what: str, hashes: list[str], subjects: Sequence[str] = ()
) -> None:
    """Withhold files by hash. With `subjects`, withhold those, and only list `hashes`."""
    action = AdminWithhold(reason=reason, what=what, hashes=hashes, subjects=list(subjects))
    with admin_action(admin, action) as chain:
        wanted = set(subjects or hashes)
        if not wanted:
            raise NotFound(
                "nothing_to_withhold",
                f"The site has nothing to withhold for {what}.",
                remedy="Start from the thing's own page, which fills in this form.",
            )
        if not (new := wanted - withheld_subjects()):
            raise Refusal(
                "already_withheld",
                f"An admin has already withheld {what}.",
                remedy="The operator's page lists what is withheld.",
            )
        decision = chain.length - 1
        Withheld.objects.bulk_create(
            Withheld(subject=subject, reason=reason, decision=decision) for subject in new
        )
        transaction.on_commit(cache.clear, robust=True)
