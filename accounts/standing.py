"""Who may seal and judge."""

from django.db.models import Exists, OuterRef, QuerySet

from accounts.admission import admitted_accounts
from accounts.models import Account, Bar, Standing, Switches
from launchpad.documents import require_reason
from launchpad.errors import Forbidden
from launchpad.protocol.affiliation import means_none
from launchpad.protocol.records import AccountBarred, AccountDisclosed
from launchpad.rulebook import refusals
from ledger.locking import LockedChain, lock_chain


def _bars(season: int) -> QuerySet[Bar]:
    return Bar.objects.filter(season=season, lifted_at=None)


def in_good_standing(season: int) -> QuerySet[Account]:
    barred = Exists(_bars(season).filter(account=OuterRef("pk")))
    return admitted_accounts().filter(~barred, is_suspended=False)


def bars_in_force() -> QuerySet[Bar]:
    return _bars(Switches.current().season)


def require_not_suspended(account: Account) -> None:
    if account.is_suspended:
        raise Forbidden(
            "suspended",
            f"The account {account.username} is suspended.",
            remedy="The admin log gives the reason. Everything public can still be read.",
            rule="7.4",
        )


def require_good_standing(account: Account, season: int) -> None:
    require_not_suspended(account)
    # In SQL, since every seal asks, and the ORM takes longer to build the query than to run it.
    query = "SELECT * FROM accounts_bar WHERE account_id = %s AND season = %s AND lifted_at IS NULL"
    for bar in Bar.objects.raw(query, [account.pk, season]):
        raise Forbidden(
            "barred",
            f"{account.username} is barred in season {season} for the false claim of {bar.cause}.",
            remedy="An admin can lift the bar if other evidence contradicts it.",
            rule="4.15",
        )


def require_may_seal(account: Account, season: int) -> None:
    require_good_standing(account, season)
    if account.standing == Standing.CORE_TEAM:
        raise Forbidden(
            "core_team",
            "The core team does not enter rounds.",
            remedy="It can still judge.",
            rule="1.2",
        )
    if account.is_outside and not account.disclosed_at:
        raise refusals.affiliation_undisclosed(account.username)


def disclose(account: Account, affiliation: str) -> None:
    """Record an account's affiliation with the core team. An empty one means none."""
    require_not_suspended(account)
    affiliation = "" if means_none(affiliation) else require_reason(affiliation, "3.14")
    with lock_chain() as chain:
        account.refresh_from_db()
        if not account.disclosed_at or account.affiliation != affiliation:
            account.affiliation, account.disclosed_at = affiliation, chain.now
            account.save(update_fields=["affiliation", "disclosed_at"])
            chain.record(AccountDisclosed(affiliation=affiliation), account.actor)


def bar_for_false_claim(pod_chain: LockedChain, account: Account, season: int, cause: str) -> None:
    """Bar an account for the season. In season 0, a false claim only marks the entry."""
    if season > 0:
        Bar.objects.create(account=account, season=season, cause=cause, imposed_at=pod_chain.now)
        pod_chain.record(AccountBarred(account=account.actor, season=season, cause=cause))
