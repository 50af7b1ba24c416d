"""Opting in to mail, with an address that its owner confirms by a link."""

import logging
from datetime import timedelta

from django.core import signing
from django.db.models import Q
from django.utils import timezone

from accounts.models import Account
from accounts.standing import require_not_suspended
from hotpod.mail.models import Subscription
from hotpod.mail.post import mail_is_configured, post
from launchpad.errors import MachineFault, NotFound, Refusal
from launchpad.times import stamp

LINK_LIFETIME = timedelta(days=3)
BETWEEN_LINKS = timedelta(minutes=5)

logger = logging.getLogger(__name__)


def subscription_of(account: Account) -> Subscription:
    return Subscription.objects.filter(account=account).first() or Subscription(account=account)


def subscribe(account: Account, address: str, **topics: bool) -> bool:
    """Save the choices, and return whether a link was sent to confirm a new address."""
    if not mail_is_configured():
        raise Refusal("no_mail", "This site sends no mail.", remedy="Your own page lists tasks.")
    require_not_suspended(account)
    subscription, _ = Subscription.objects.update_or_create(account=account, defaults=topics)
    if subscription.is_confirmed and subscription.address == address:
        return False
    _send_link(account, address)
    Subscription.objects.filter(account=account).update(address=address, is_confirmed=False)
    return True


def confirm(account: Account, token: str) -> None:
    try:
        address = _signer(account).unsign_object(token, max_age=LINK_LIFETIME)
    except signing.BadSignature:
        address = None
    wanted = Subscription.objects.filter(account=account, address=address)
    if not (address and wanted.update(is_confirmed=True)):
        raise NotFound(
            "bad_link",
            "This link has expired, or it is for another account or address.",
            remedy="Save your address again under Mail on your own page, for a new link.",
        )


def unsubscribe(account: Account) -> None:
    """Forget the address. The row stays, since it holds the time of the last link."""
    Subscription.objects.filter(account=account).update(address="", is_confirmed=False)


def _signer(account: Account) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"hotpod.mail/{account.public_id}")


def _send_link(account: Account, address: str) -> None:
    now, own = timezone.now(), Subscription.objects.filter(account=account)
    not_recent = own.filter(Q(link_sent_at=None) | Q(link_sent_at__lte=now - BETWEEN_LINKS))
    if not not_recent.update(link_sent_at=now):
        again = (own.get().link_sent_at or now) + BETWEEN_LINKS
        raise Refusal(
            "link_just_sent",
            f"A link has just been sent. You can ask for another at {stamp(again)}.",
        )
    context = {
        "account": account,
        "token": _signer(account).sign_object(address),
        "days": LINK_LIFETIME.days,
    }
    try:
        post(address, "confirm your address", ["mail/confirm.txt"], context)
    except OSError as error:
        logger.warning("a confirmation link was not sent: %s", type(error).__name__)
        own.update(link_sent_at=None)
        raise MachineFault(
            "mail_failed",
            "The mail server did not take the message.",
            remedy="Check the address, and try again later.",
        ) from None
