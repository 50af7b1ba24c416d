"""The words and colour in which pages show each state."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

_BADGES = {
    "phase": {
        "briefed": ("brief is out", "info"),
        "building": ("open for entries", "hot"),
        "base_withheld": ("base withheld", "bad"),
        "revealing": ("revealing", "warn"),
        "revealed": ("revealed", "warn"),
        "judging": ("judging", "warn"),
        "tied": ("judges tied", "warn"),
        "rerunning": ("house re-runs", "warn"),
        "picking": ("creator picks", "warn"),
        "ranking_alone": ("creator ranks", "warn"),
        "settled": ("settled", "good"),
    },
    "entry": {
        "sealed": ("sealed", "info"),
        "revealed": ("revealed", "good"),
        "out": ("not revealed", "bad"),
        "ranked": ("ranked", "good"),
        "disqualified": ("disqualified", "bad"),
        "not_passed": ("did not pass", "bad"),
        "false_claim": ("false claim", "bad"),
    },
    "run": {
        "pass": ("✓ pass", "good"),
        "differs": ("≠ differs", "warn"),
        "fail": ("✕ fail", "bad"),
        "passed": ("passed", "good"),
        "failed": ("failed", "bad"),
        "timeout": ("timed out", "bad"),
        "error": ("error", "bad"),
    },
    "seat": {
        "seated": ("at work", "info"),
        "answered": ("ballot sent", "good"),
        "missed": ("missed", "bad"),
    },
    "word": {
        "signed": ("signed", "good"),
        "site": ("the site's word", "warn"),
    },
    "label": {
        "automated": ("automated", "info"),
        "withheld": ("withheld", "bad"),
        "struck": ("struck", "bad"),
    },
}


@register.filter
def badge(value: str, kind: str) -> SafeString:
    text, tone = _BADGES[kind].get(value, (value.replace("_", " ").replace("-", " "), ""))
    return format_html('<span class="badge {}">{}</span>', tone, text)


@register.filter
def round_badge(round: Any) -> SafeString:
    """Return the badge for a round's view, its summary, or a row from `with_base_state`."""
    return badge("base_withheld" if round.base_withheld else round.phase, "phase")
