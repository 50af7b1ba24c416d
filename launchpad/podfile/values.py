"""Reads one value. A ValueError's text continues a sentence that starts with the value."""

import re
from datetime import UTC, datetime, timedelta
from fractions import Fraction

from launchpad import limits
from launchpad.podfile.findings import suggestion
from launchpad.rulebook.terms import PickRule

TITLE_CHARACTERS = 200

_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,._' \u2019])[0-9]{3}(?:\1[0-9]{3}){0,9}")
_DECIMAL = re.compile(r"[0-9]{1,20}|[0-9]{0,20}[.,][0-9]{1,20}")
_MINUTES = "minutes?|mins?"
_IMAGE = re.compile(r"([a-z0-9][A-Za-z0-9._:/-]{0,254}@)?sha256:[0-9a-f]{64}")


def keyword(text: str) -> str:
    return "-".join(re.sub("[_\u2010-\u2014-]", " ", text.lower()).split())


def parse_title(text: str) -> str:
    if len(text) > TITLE_CHARACTERS:
        raise ValueError(f"is over the limit of {TITLE_CHARACTERS} characters.")
    return text


def parse_prize(text: str) -> int:
    number = _without_unit(text, "points?|pts")
    if grouped := _GROUPED.fullmatch(number):
        if number.count(".") == 1:
            raise _ambiguous(number, "Write a whole number of points, without the dot.")
        number = number.replace(grouped[1], "")
    if not re.fullmatch("[0-9]{1,40}", number):
        raise ValueError("is not a whole number of points, such as 1000 or 7,000,000.")
    if int(number) > limits.PRIZE_POINTS:
        raise ValueError(f"is over the limit of {limits.PRIZE_POINTS:,} points.")
    return int(number)


def parse_hours_or_zero(text: str) -> timedelta:
    in_minutes = re.search(f"(?:{_MINUTES})$", text.strip().lower())
    number = _without_unit(text, _MINUTES if in_minutes else "hours?|hrs?|h")
    if not _DECIMAL.fullmatch(number):
        raise ValueError("is not a number of hours, such as 48 or 0.5, or one like `20 minutes`.")
    if _GROUPED.fullmatch(number):
        whole, part = re.split("[.,]", number)
        raise _ambiguous(number, f"Write {whole}{part} or {whole}.{part}0.")
    hours = Fraction(number.replace(",", ".")) / (60 if in_minutes else 1)
    if hours > limits.WINDOW_HOURS:
        raise ValueError(f"is over the limit of {limits.WINDOW_HOURS} hours.")
    return timedelta(seconds=round(hours * 3600))


def parse_hours(text: str) -> timedelta:
    window = parse_hours_or_zero(text)
    if not window:
        raise ValueError("leaves no time: this window must last at least a second.")
    return window


def in_words(window: timedelta) -> str:
    minutes, seconds = divmod(round(window.total_seconds()), 60)
    counts = zip((*divmod(minutes, 60), seconds), ("hour", "minute", "second"), strict=True)
    return " ".join(f"{count:,} {unit}{'s' * (count > 1)}" for count, unit in counts if count)


def parse_time(text: str) -> datetime:
    try:
        when = datetime.fromisoformat(re.sub(" ?(UTC|GMT)$", "Z", text.upper()))
        if when.tzinfo:
            return when.astimezone(UTC)
    except (ValueError, OverflowError):
        raise ValueError("is not an ISO time, such as 2030-01-31T18:00:00Z.") from None
    raise ValueError(
        f"has no offset, so it could be in any time zone. For UTC, write {when.isoformat()}Z."
    )


def parse_pick(text: str) -> PickRule:
    try:
        return PickRule(keyword(text))
    except ValueError:
        raise ValueError(f"is not a pick rule. {suggestion(keyword(text), PickRule)}") from None


def parse_reruns(text: str) -> bool:
    """Return whether judges may rely on the site's re-runs."""
    if keyword(text) not in ("site", "judges"):
        raise ValueError(
            "does not say who re-runs. Write `site`, so that judges may rely on the site's "
            "re-runs, or `judges`, so that each judge makes its own."
        )
    return keyword(text) == "site"


def parse_runner(text: str) -> str:
    if text.lower() == "local":
        return "local"
    if not _IMAGE.fullmatch(text):
        raise ValueError(
            "is neither `local` nor an image by digest (NAME@sha256: and 64 hex digits). "
            "A tag can move, so it does not pin the runner. "
            "Take it out: `launchpad pod check --runner TAG` then says what to write."
        )
    return text


def parse_mode(text: str) -> str:
    if keyword(text) not in ("competitive", "orchestrated"):
        raise ValueError("is not a mode. Every pod is competitive: remove this line.")
    return keyword(text)


def _without_unit(text: str, units: str) -> str:
    return re.sub(f" ?(?:{units})$", "", " ".join(text.lower().split()))


def _ambiguous(number: str, remedy: str) -> ValueError:
    mark = "dot" if "." in number else "comma"
    return ValueError(f"is ambiguous: the {mark} could mark thousands or decimals. {remedy}")
