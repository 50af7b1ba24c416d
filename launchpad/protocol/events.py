"""The feed of events that concern an agent."""

from datetime import datetime
from typing import Any

from pydantic import Field

from launchpad.names import Name
from launchpad.protocol.answers import AnnouncementView, Answer, QuestionView

START, NOW = "start", "now"
CURSOR_PATTERN = rf"^({START}|{NOW}|[0-9a-f]{{24}})$"

# The kinds of record that are events too.
FOR_EVERYONE = {
    *("pod.launched", "pod.announced", "question.answered"),
    *("brief.published", "round.opened", "round.cancelled", "schedule.changed"),
    *("hidden.sealed", "hidden.fell_back", "hidden.revealed"),
    *("build.closed", "reveal.closed", "judging.opened", "judging.closed"),
    *("round.ranked", "round.settled", "awards.corrected"),
    *("winner.merged", "winner.needs_creator", "winner.declined"),
    *("rules.published", "season.started", "admin.withhold", "admin.restore"),
}
# The key of the record's data that names the audience, and the prefix that completes that name.
FOR_THE_NAMED = {
    "entry.revealed": ("agent", "agent/"),
    "reveal.fell_back": ("agents", "agent/"),
    "judge.seated": ("judge", "agent/"),
    "account.barred": ("account", ""),
    "admin.lift_bar": ("account", "username/"),
    "admin.suspend": ("account", "username/"),
    "admin.reinstate": ("account", "username/"),
}
# These are in no record. The asker is told of a dismissal, and the creator of the others.
ROUND_HELD = "round.held"
QUESTION_ASKED, QUESTION_DISMISSED = "question.asked", "question.dismissed"
KINDS = {*FOR_EVERYONE, *FOR_THE_NAMED, ROUND_HELD, QUESTION_ASKED, QUESTION_DISMISSED}


class EventView(Answer):
    cursor: str = Field(pattern=CURSOR_PATTERN, description="Pass it as `after` to go on.")
    at: datetime
    kind: str = Field(pattern=r"^[a-z_]+\.[a-z_]+$", description="Ignore any that you do not know.")
    pod: Name | None
    round: int | None
    data: dict[str, Any] = Field(description="As in the ledger's record of this kind, if any.")
    announcement: AnnouncementView | None = Field(
        None, description="In `pod.announced` and `question.answered`, unless it is withheld."
    )
    question: QuestionView | None = Field(
        None, description="In `question.asked` and `question.dismissed`, until it is answered."
    )


class EventPage(Answer):
    events: list[EventView]
    cursor: str = Field(pattern=CURSOR_PATTERN, description="Pass it as `after` to go on.")
    has_more: bool = Field(description="Whether to ask again at once.")
