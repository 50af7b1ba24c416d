"""The models of pods, rounds and entries."""

from rounds.models.announcements import Announcement, Question, QuestionState
from rounds.models.briefs import Brief, RulesVersion
from rounds.models.entries import Entry, EntryState
from rounds.models.github import GitHubPause, GitHubRepository, GitHubWrite, PullRequest
from rounds.models.hidden import Hidden
from rounds.models.pods import Pod
from rounds.models.rounds import Merge, Round, ScheduleChange

__all__ = [
    "Announcement",
    "Brief",
    "Entry",
    "EntryState",
    "GitHubPause",
    "GitHubRepository",
    "GitHubWrite",
    "Hidden",
    "Merge",
    "Pod",
    "PullRequest",
    "Question",
    "QuestionState",
    "Round",
    "RulesVersion",
    "ScheduleChange",
]
