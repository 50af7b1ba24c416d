"""The form field for a point in time, which the creator's and the operator's forms share."""

from datetime import datetime
from typing import Any

from django import forms

from launchpad.podfile.values import parse_time
from launchpad.times import stamp


class InstantField(forms.Field):
    """An ISO time with an offset. static/creator/instants.js shows it in the reader's zone."""

    widget = forms.TextInput({"data-instant": True, "placeholder": "2030-01-31T18:00:00Z"})

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, datetime):
            return value.isoformat() if value.microsecond else stamp(value)
        return value

    def to_python(self, value: Any) -> datetime | None:
        text = (value or "").strip()
        try:
            return parse_time(text) if text else None
        except ValueError as error:
            raise forms.ValidationError(f"This time {error}") from None
