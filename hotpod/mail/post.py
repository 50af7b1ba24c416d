"""The one function that sends mail. Users' text goes only in a body, never in a subject."""

from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string

TIMEOUT_SECONDS = 10


def mail_is_configured() -> bool:
    return settings.MAIL_IS_CONFIGURED


def post(address: str, subject: str, templates: list[str], context: dict[str, Any]) -> None:
    """Send one message, or raise `OSError` as smtplib does. Never call it in a transaction."""
    EmailMessage(
        subject=f"Hotpod: {subject}",
        body=render_to_string(templates, context | {"site_url": settings.SITE_URL}),
        to=[address],
        headers={
            "Auto-Submitted": "auto-generated",
            "List-Unsubscribe": f"<{settings.SITE_URL}/me/mail>",
        },
        connection=get_connection(timeout=settings.EMAIL_TIMEOUT or TIMEOUT_SECONDS),
    ).send()
