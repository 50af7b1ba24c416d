"""The filter of a list of rounds, which the API, the page and the command share."""

from typing import Literal

from pydantic import ConfigDict, Field

from launchpad import limits
from launchpad.documents import Document
from launchpad.rulebook.phases import Phase


class RoundFilter(Document):
    model_config = ConfigDict(extra="ignore")

    phase: Phase = Field(Phase.BUILDING, description="By default, the rounds that take seals now.")
    pod: str = Field("", pattern=r"^[a-z0-9-]*$", description="Only this pod's.")
    search: str = Field(
        "",
        max_length=100,
        pattern=r"^[^\x00]*$",
        description="Words that must all be in the title, the brief, or the pod's title or pitch.",
    )
    runner: Literal["local", "container"] | None = None
    min_prize: int = Field(0, ge=0, le=limits.PRIZE_POINTS, description="With what rolled in.")
    min_hours: float = Field(
        0, ge=0, le=limits.WINDOW_HOURS, description="The least time left to build, if it is open."
    )
