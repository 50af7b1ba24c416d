"""What is asked and answered about cogolf replays."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from launchpad import limits
from launchpad.documents import Document, Sha256
from launchpad.names import Name
from launchpad.protocol.answers import Answer


class PodQuery(Document):
    """A query that names a pod, one of its rounds, or neither."""

    model_config = ConfigDict(extra="ignore")

    pod: Name | None = None
    round: int | None = Field(None, ge=1, le=limits.ROUNDS_PER_POD)

    @model_validator(mode="after")
    def _names_the_pod(self) -> Self:
        if self.round and not self.pod:
            raise ValueError("give the pod with the round")
        return self


class RoundQuery(PodQuery):
    """A query that names a round, or nothing."""

    @model_validator(mode="after")
    def _names_both(self) -> Self:
        if (self.pod is None) != (self.round is None):
            raise ValueError("give both the pod and the round, or neither")
        return self


class GalleryQuery(PodQuery):
    player: str = Field("", pattern=r"^[^\x00]*$")  # PostgreSQL cannot look for NUL.


class ReplaysQuery(GalleryQuery):
    page: int = Field(1, ge=1)


class StandingsQuery(PodQuery):
    page: int = Field(1, ge=1)


class SideView(Answer):
    name: str
    score: int
    breaches: int
    par_fails: int


class ReplayView(Answer):
    hash: Sha256
    url: str = Field(description="The page to watch it on.")
    embed_url: str = Field(description="The viewer alone, for a frame.")
    file_url: str
    sides: list[SideView]
    ending: str
    holes_played: int
    sent_by: str | None = Field(description="An account. Null if this site played the match.")
    agent: str | None = Field(description="The agent whose key sent it.")
    added_at: datetime
    pod: str | None
    round: int | None


class PlayerStanding(Answer):
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    margin: int = Field(description="The sum of its match scores.")


class LeagueRow(PlayerStanding):
    fallbacks: int = Field(description="Holes that the baseline played for it.")


class LeagueMatch(Answer):
    """One match of a league. Each list has one item for each seat."""

    players: list[Annotated[str, Field(pattern=r"^[\w-]+$")]] = Field(min_length=2, max_length=2)
    scores: list[int]
    fallbacks: list[int]


class LeagueView(Answer):
    """The matches between a cogolf round's entries. They are evidence, and rank nobody."""

    planned: int
    waiting: int = Field(description="Matches that are still to be played.")
    note: str = Field(description="Why matches are missing, if any are.")
    table: list[LeagueRow]
    matches: list[LeagueMatch]


class LeagueEvidence(Document):
    """A round's table as the site shows it, and the replays that it must follow from."""

    table: list[LeagueRow]
    replays: list[Sha256]
