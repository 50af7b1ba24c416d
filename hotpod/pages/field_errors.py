"""Which field of a form a refusal is about, and how it reads there."""

from collections.abc import Iterator, Mapping
from typing import Any

from django.forms import BaseForm
from django.template.loader import render_to_string

from hotpod.pages.context import rules_path_of
from launchpad.documents import InvalidDocument
from launchpad.errors import Problem

# A refusal stands at the first of its fields that the form has.
FIELDS_BY_CODE = {
    "invalid_name": ("name", "slug", "pod", "agent"),
    "name_taken": ("name", "slug"),
    "too_many_agents": ("name",),
    "too_many_keys": ("agent",),
    "no_such_account": ("account",),
    "not_barred": ("account",),
    "no_such_pod": ("pod",),
    "no_such_round": ("round",),
    "no_such_entry": ("agent",),
    "not_in_the_tie": ("judge",),
    "merged_copies": ("merged_copies",),
    "nothing_to_withhold": ("hash", "announcement", "judge"),
    "reason_required": ("reason",),
    "prize_frozen": ("prize",),
    "brief_empty": ("text",),
    "two_weights": ("criteria",),
    "build_deadline_fixed": ("build_deadline",),
    "close_out_of_range": ("close",),
    "deadline_in_the_past": ("build_deadline", "close"),
    "deadline_too_far": ("build_deadline", "close"),
}

# By pydantic's type of fault.
WORDS = {
    "string_too_long": "{subject} is too long. Keep it to {max_length:,} characters.",
    "string_too_short": "{subject} is empty.",
    "string_pattern_mismatch": "{subject} holds a character that it cannot have.",
    "too_long": "These are {actual_length:,}. Keep them to {max_length:,}.",
    "too_short": "Give at least {min_length:,}.",
}


def errors_of(problem: Problem, form: BaseForm) -> Iterator[tuple[str | None, str]]:
    """Yield each error's field, or None if the form lacks it, and its text."""
    shown = {field.name for field in form.visible_fields()}
    if isinstance(problem, InvalidDocument):
        yield from (_in_words(fault, shown) for fault in problem.faults)
    else:
        fields = (name for name in FIELDS_BY_CODE.get(problem.code, ()) if name in shown)
        round = getattr(form, "round", None)
        context = {
            "problem": problem,
            "rules_path": round and rules_path_of(round.pod.slug, round.number),
        }
        yield next(fields, None), render_to_string("parts/problem.html", context)


def _in_words(fault: Mapping[str, Any], shown: set[str]) -> tuple[str | None, str]:
    name, *within = fault["loc"] or [None]
    field = name if name in shown else None
    if field and within:  # A field of several lines.
        subject = f"Item {within[0] + 1}"
    else:
        subject = "This" if field or not name else f"The {fault['loc'][-1]}"
    if words := WORDS.get(fault["type"]):
        return field, words.format(subject=subject, **fault["ctx"])
    return field, f"{subject} cannot be used."
