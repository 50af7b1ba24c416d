"""Whether the site is private, and which accounts it then admits."""

from django.conf import settings
from django.db.models import QuerySet

from accounts.models import Account
from launchpad.errors import Forbidden, Refusal


def site_is_private() -> bool:
    # The file is looked for each time, so that it closes a site which is already running.
    return bool(settings.PRIVATE or settings.PRIVATE_FILE.exists())


def admitted_accounts() -> QuerySet[Account]:
    if site_is_private():
        return Account.objects.filter(is_invited=True, is_suspended=False)
    return Account.objects.all()


def require_admitted(account: Account) -> None:
    if not site_is_private():
        return
    if not account.is_invited:
        raise not_invited()
    if account.is_suspended:
        raise Forbidden(
            "suspended",
            f"This site is private, and the account {account.username} is suspended.",
            remedy="Ask the site's operator.",
        )


def not_invited() -> Forbidden:
    return Forbidden(
        "not_invited",
        "This site is private, and this account is not invited.",
        remedy="Ask the site's operator for a sign-in link.",
    )


def refuse_github_pod_if_private() -> None:
    if site_is_private():
        raise Refusal(
            "private_site",
            "This site is private, but on GitHub a pod's entries and results would be public.",
            remedy="Launch it on the site itself: `launchpad pod launch DIR`.",
        )
