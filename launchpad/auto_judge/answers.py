"""What a model must answer about one entry."""

import re
from typing import Any

from pydantic import ConfigDict

from launchpad import limits
from launchpad.documents import Words
from launchpad.errors import Invalid
from launchpad.rulebook.ballots import Defect, Feedback, RankedEntry
from launchpad.rulebook.case import Score

MOST_DEFECTS = 5

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class Marks(Feedback[Words, Score, Defect]):
    model_config = ConfigDict(extra="ignore")

    quote: str | None = None

    def ranked(self, label: str, **more: Any) -> RankedEntry:
        return RankedEntry.checked(
            "The answer",
            label=label,
            scores=self.scores,
            works=self.works,
            defects=self.defects,
            nothing_to_fix=not self.defects,
            **more,
        )


def read_marks(answer: str, criteria: int) -> Marks:
    """The JSON must be the whole answer. One among prose could be quoted from the entry."""
    if len(answer) > limits.FEEDBACK_CHARACTERS:
        raise _invalid(f"is over the limit of {limits.FEEDBACK_CHARACTERS:,} characters")
    text = _THOUGHTS.sub("", answer).strip()
    fenced = _FENCED.fullmatch(text)
    marks = Marks.parse((fenced[1] if fenced else text).encode(), "The answer")
    if len(marks.scores) != criteria:
        raise _invalid(f"has {len(marks.scores)} scores for {criteria} criteria")
    return marks


def schema_for(criteria: int) -> dict[str, Any]:
    """The scores come last, so that a model writes its reasons before them."""
    words = {"type": "string", "minLength": 1, "maxLength": 600}
    defect = _object(steps=words, observed=words, expected=words)
    score = {"type": "integer", "minimum": 1, "maximum": 10}
    return _object(
        works=words,
        defects={"type": "array", "items": defect, "maxItems": MOST_DEFECTS},
        flagged={"type": "boolean"},
        quote={"type": "string", "maxLength": 300},
        scores={"type": "array", "items": score, "minItems": criteria, "maxItems": criteria},
    )


def _object(**fields: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


def _invalid(fault: str) -> Invalid:
    return Invalid("invalid_document", f"The answer {fault}.")
