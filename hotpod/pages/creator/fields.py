"""Form fields that the launch form and the management pages share."""

from typing import Any

from django import forms

from launchpad import limits
from launchpad.podfile.lines import split_lines
from launchpad.podfile.values import TITLE_CHARACTERS


class TextField(forms.CharField):
    """A text area whose CRLF line ends become LF, so that what is hashed is what was typed."""

    def __init__(self, label: str, *, rows: int, **options: Any) -> None:
        super().__init__(label=label, widget=forms.Textarea({"rows": rows}), **options)

    def to_python(self, value: Any) -> str:
        return "\n".join(line.text for line in split_lines(super().to_python(value) or ""))


class BriefFields(forms.Form):
    title = forms.CharField(max_length=TITLE_CHARACTERS)
    prize = forms.IntegerField(label="Prize, in points", min_value=0, max_value=limits.PRIZE_POINTS)
    criteria = TextField(
        "Criteria",
        rows=3,
        help_text="One on each line. Write “counts double” or “counts 3 times” to weigh one more.",
    )
    text = TextField(
        "Brief", rows=7, required=False, strip=False, help_text="What to build, in Markdown."
    )

    def clean_criteria(self) -> list[str]:
        return criteria_in(self.cleaned_data["criteria"])

    def clean_text(self) -> str:
        return str(self.cleaned_data["text"]).rstrip()


def criteria_in(text: str) -> list[str]:
    return [line.text.strip().removeprefix("- ") for line in split_lines(text) if not line.is_blank]


def brief_initial(title: str, prize: int, criteria: list[str], text: str) -> dict[str, Any]:
    return {"title": title, "prize": prize, "criteria": "\n".join(criteria), "text": text}
