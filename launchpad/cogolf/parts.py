"""What the models of a replay are built from."""

from typing import Annotated, Literal, TypeVar

from pydantic import ConfigDict, Field

from launchpad import limits
from launchpad.documents import Document

T = TypeVar("T")

SLOTS = (0, 1)
MOST_HOLES = limits.COGOLF_HOLES
MOST_TESTS = 5
PAR_CASES = 4

Pair = Annotated[list[T], Field(min_length=2, max_length=2)]
Count = Annotated[int, Field(ge=0)]
Slot = Annotated[int, Field(ge=0, le=1)]
HoleNumber = Annotated[int, Field(ge=1, le=MOST_HOLES)]
ParFails = Annotated[int, Field(ge=0, le=PAR_CASES)]
ParTotal = Annotated[int, Field(ge=PAR_CASES, le=PAR_CASES)]
PlayerName = Annotated[str, Field(min_length=1)]
Ending = Literal["complete", "deadline", "harness_fault"]


class Part(Document):
    """A part of a replay. It ignores unknown keys, since a later game version may add some."""

    model_config = ConfigDict(extra="ignore", strict=True)


class ClosedPart(Part):
    model_config = ConfigDict(extra="forbid")
