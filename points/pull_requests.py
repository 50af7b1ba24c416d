"""Comments on each GitHub pull request with its place, and closes it, after settlement."""

from contextlib import suppress
from datetime import datetime

from django.db.models import Exists, F, OuterRef, QuerySet

from launchpad.errors import Refusal
from launchpad.rulebook.phases import Phase
from rounds.models import Entry, Merge, PullRequest, Round


def _to_close() -> QuerySet[PullRequest]:
    """Return the pull requests to close. A winner's stays open until its merge is decided."""
    settled = PullRequest.objects.filter(is_finished=False, entry__round__phase=Phase.SETTLED)
    return settled.exclude(
        entry=F("entry__round__winner"),
        entry__round__merge__in=[Merge.PENDING, Merge.NEEDS_CREATOR],
    )


def due_to_close_pulls(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(Exists(_to_close().filter(entry__round=OuterRef("pk"))))


def close_pull_requests(round: Round) -> None:
    for pull in _to_close().filter(entry__round=round).select_related("entry__agent"):
        from rounds.forges.github import credentials, pulls  # PyGithub is slow to load.

        repository = round.pod.github
        if repository.installation:
            app = credentials.as_installation(repository.installation)
            with suppress(Refusal), app.session() as github:  # It may be deleted or locked.
                pulls.close_pull(
                    github.get_repo(repository.full_name), app, pull.entry, _result_of(pull.entry)
                )
        PullRequest.objects.filter(pk=pull.pk).update(is_finished=True)


def _result_of(entry: Entry) -> str:
    settled = f"Round {entry.round.number} is settled."
    if placing := getattr(entry, "placing", None):
        return f"{settled} This entry took place {placing.place}."
    return f"{settled} This entry has no place ({entry.verdict.status.replace('_', ' ')})."
