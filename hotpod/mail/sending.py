"""The clock's step that sends notices. The job's lease keeps two workers from sending the same."""

import logging
from datetime import datetime, timedelta
from itertools import islice
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.utils import timezone

from hotpod.mail.models import Delivery, Subscription
from hotpod.mail.notices import Message, owed_messages
from hotpod.mail.post import mail_is_configured, post
from hotpod.presenters.progress import what_happens_next
from rounds.models import Round

FIRST_RETRY = timedelta(minutes=1)
ATTEMPTS = 10  # With each pause twice the last, about eight hours.

logger = logging.getLogger(__name__)


def due_mail(now: datetime) -> list[Round]:
    """Return at most one round, so that a slow mail server cannot occupy every worker."""
    if not mail_is_configured():
        return []
    return [message.round for message in islice(owed_messages(Round.objects.all(), now), 1)]


def send_due_mail(round: Round) -> None:
    if not mail_is_configured():
        return
    outage = ""
    for message in list(owed_messages(Round.objects.filter(pk=round.pk), timezone.now())):
        error = outage
        try:
            if not outage:
                _send(message)
        except (SMTPRecipientsRefused, ValueError):
            error = "The address was refused."
        except SMTPDataError as refusal:  # It concerns this message, and the next may pass.
            error = f"The mail server refused the message, with code {refusal.smtp_code}."
        except OSError as fault:
            error = outage = f"The mail server failed: {type(fault).__name__}."
            logger.warning("mail for round %s was not sent: %s", round, type(fault).__name__)
        except Exception:  # If it stayed due, no later round would get its mail.
            error = "The site could not write the message."
            logger.exception("mail for round %s could not be written", round)
        _record(message, error)


def _send(message: Message) -> None:
    round, notice = message.round, message.notice
    if subscription := Subscription.objects.filter(
        pk=message.account_id, is_confirmed=True
    ).first():
        context = {"round": round, "next": what_happens_next(round, timezone.now())}
        templates = [f"mail/notices/{notice.name}.txt", "mail/notice.txt"]
        post(subscription.address, notice.subject, templates, context)


def _record(message: Message, error: str) -> None:
    now = timezone.now()
    delivery, _ = Delivery.objects.get_or_create(
        account_id=message.account_id,
        round=message.round,
        notice=message.notice.name,
        handed_back=message.handed_back,
        defaults={"tried_at": now, "retry_at": now},
    )
    pause = FIRST_RETRY * 2**delivery.failures
    delivery.failures += bool(error)
    delivery.retry_at = now + pause if error and delivery.failures < ATTEMPTS else None
    delivery.tried_at, delivery.last_error = now, error
    delivery.save()
