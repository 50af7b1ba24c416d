"""Instants, written in UTC. static/site/times.js rewrites them in the reader's zone."""

import re
from datetime import UTC, datetime, timedelta

from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timeuntil

from launchpad.podfile.values import in_words
from launchpad.times import stamp

register = template.Library()

_STAMP = re.compile(r"\b\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ")


@register.filter
def when(instant: datetime) -> SafeString:
    utc = instant.astimezone(UTC)
    clock = f"{utc:%H:%M:%S}".removesuffix(":00")
    text = f"{utc.day} {utc:%b %Y}, {clock} UTC"
    return format_html('<time datetime="{}" data-local>{}</time>', stamp(utc), text)


@register.filter
def countdown(deadline: datetime) -> SafeString:
    return format_html(
        '<time class="countdown" datetime="{}" data-countdown>{}</time>',
        stamp(deadline),
        timeuntil(deadline),
    )


@register.filter
def window(hours: float) -> str:
    return in_words(timedelta(hours=hours))


@register.filter
def with_times(sentence: str) -> SafeString:
    """Escape plain text, and show each ISO stamp in it as `when` does."""
    return mark_safe(_STAMP.sub(_shown, escape(sentence)))


def _shown(match: re.Match[str]) -> str:
    try:
        return when(datetime.fromisoformat(match[0]))
    except ValueError:  # Somebody's text that only looks like a time.
        return match[0]
