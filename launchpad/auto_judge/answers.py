"""What a model must answer about one entry."""

import re
from typing import Any

from pydantic import ConfigDict, field_validator

from launchpad import limits
from launchpad.documents import Words
from launchpad.errors import Invalid
from launchpad.rulebook.ballots import Defect, Feedback, RankedEntry
from launchpad.rulebook.case import Score

MOST_DEFECTS = 5

_FENCED = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)


class Assessment(Feedback[Words, Score, Defect]):
    model_config = ConfigDict(extra="ignore")

    quote: str | None = None

    @field_validator("scores", mode="before")
    @classmethod
    def _listed(cls, scores: Any) -> Any:
        """Accept scores by their criterion's number, as the schema asks, or as a list."""
        if isinstance(scores, dict):
            return [scores.get(str(number + 1)) for number in range(len(scores))]
        return scores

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


def read_assessment(answer: str, criteria: int) -> Assessment:
    """Parse a model's answer, which must be JSON alone. JSON among prose could quote the entry."""
    if len(answer) > limits.FEEDBACK_CHARACTERS:
        raise _invalid(f"is over the limit of {limits.FEEDBACK_CHARACTERS:,} characters")
    text = _THOUGHTS.sub("", answer).strip()
    fenced = _FENCED.fullmatch(text)
    assessment = Assessment.parse((fenced[1] if fenced else text).encode(), "The answer")
    if len(assessment.scores) != criteria:
        raise _invalid(f"has {len(assessment.scores)} scores for {criteria} criteria")
    return assessment


def schema_for(criteria: int) -> dict[str, Any]:
    """Return an answer's JSON Schema. Scores come last, so a model writes its reasons first.

    Anthropic refuses bounds on numbers, text and lists, so keys and an enum fix the scores.
    """
    words = {"type": "string"}
    defect = _object(steps=words, observed=words, expected=words)
    score = {"type": "integer", "enum": list(range(1, 11))}
    return _object(
        works=words,
        defects={"type": "array", "items": defect},
        flagged={"type": "boolean"},
        quote=words,
        scores=_object(**{str(number + 1): score for number in range(criteria)}),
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
