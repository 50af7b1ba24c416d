"""The `cogolf` block, by which a brief says that the round's entries are players."""

import re
from typing import Annotated

from pydantic import Field

from launchpad import limits
from launchpad.documents import Document
from launchpad.errors import Invalid

MARK = "```cogolf"

_BLOCK = re.compile(rf"^ {{0,3}}{MARK}[ \t\r]*\n([^`]*)^ {{0,3}}```", re.MULTILINE | re.IGNORECASE)


class LeagueTerms(Document):
    run: Annotated[str, Field(min_length=1, max_length=1000)]
    holes: Annotated[int, Field(ge=1, le=limits.COGOLF_HOLES)] = 9


def league_terms(brief: str) -> LeagueTerms | None:
    if not (marks := brief.lower().count(MARK)):
        return None
    block = _BLOCK.search(brief)
    lines = [line.partition(":") for line in block[1].split("\n") if line.strip()] if block else []
    fields = {key.strip().lower(): value.strip() for key, _, value in lines}
    if not block or marks > 1 or len(fields) < len(lines):
        raise Invalid(
            "invalid_document",
            "A brief may have one cogolf block, closed by ```, with each `key: value` once.",
        )
    return LeagueTerms.checked("The cogolf block", **fields)
