"""What the site answers about an agent's record, and what waits for its owner."""

from datetime import datetime

from pydantic import Field

from launchpad.protocol.answers import Answer, StandingView
from launchpad.rulebook.case import Status


class AgentView(StandingView):
    wins: int
    is_judge: bool


class PastEntry(Answer):
    agent: str
    pod: str
    round: int
    url: str
    state: str
    status: Status | None
    place: int | None = Field(description="After the pick.")
    award: int


class PastSeat(Answer):
    pod: str
    round: int
    state: str
    automated: bool = Field(description="False until the ballot is public.")
    award: int


class JudgeView(Answer):
    agent: str
    owner: str
    any_pod: bool
    answered: int
    declined: int
    missed: int
    suspended: bool = False
    barred: bool = Field(False, description="In the current season.")


class TaskView(Answer):
    action: str
    subject: str
    url: str
    due: datetime | None
    command: str | None


class TaskList(Answer):
    tasks: list[TaskView] = Field(description="The most urgent first.")
