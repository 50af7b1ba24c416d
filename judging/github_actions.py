"""Imports a pod's GitHub Actions run as one re-run, or records that none is coming (rule 4.13)."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from judging.models import Source
from judging.reruns import record_machine_rerun
from launchpad import limits
from launchpad.errors import Refusal
from launchpad.git.bundles import read_bundle
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.trees import read_file
from launchpad.protocol.requests import RerunForm
from launchpad.rulebook.phases import JUDGED
from launchpad.rulebook.reruns import house_replaces_actions
from launchpad.starters.workflow import WORKFLOW_FILE
from ledger import store
from rounds import checkouts
from rounds.models import Entry, PullRequest, Round

if TYPE_CHECKING:
    from github.Repository import Repository

FIRST_PAUSE = timedelta(minutes=2)
GIVE_UP_AFTER = timedelta(days=7)


def _due(now: datetime) -> QuerySet[PullRequest]:
    return PullRequest.objects.filter(runs_due_at__lte=now)


def due_to_import_runs(now: datetime) -> QuerySet[Round]:
    return Round.objects.filter(Exists(_due(now).filter(entry__round=OuterRef("pk"))))


def import_runs(round: Round) -> None:
    pulls = list(_due(timezone.now()).filter(entry__round=round).select_related("entry__agent"))
    if not pulls:
        return
    from rounds.forges.github.credentials import reader_of  # PyGithub is slow to load.

    repository = round.pod.github
    reader = reader_of(repository)  # One for all, since it keeps its token.
    with checkouts.checkout(round.base_bundle, round.pod.bundle) as base:
        for pull in pulls:
            done = False
            with suppress(Refusal), reader.session() as github:
                done = _import_run(pull.entry, github.get_repo(repository.full_name), base)
            _schedule_next_poll(pull, done=done)


def _import_run(entry: Entry, hosted: "Repository", base: Repo) -> bool:
    """Import the entry's Actions run if it is ready, and return whether the entry has one."""
    from rounds.forges.github import runs

    if entry.reruns.usable().filter(source=Source.ACTIONS).exists():
        return True
    found, round = runs.gate_runs(hosted, entry.commit), entry.round
    if not found:
        _record_no_run(entry, "GitHub started no run of the workflow.")
        return False
    with scratch_repo(borrowing_from=base) as repo:
        read_bundle(repo, store.get(entry.bundle))
        workflows = {
            read_file(repo, commit, WORKFLOW_FILE, limits.POD_FILE_BYTES)
            for commit in (round.base, round.pod.head, entry.commit)
        }
        github_folder_unchanged = ".github" not in repo.changed_at_top(round.base, entry.commit)

    counts, under_way = len(workflows) == 1 and None not in workflows, False
    for run in found:
        if runs.waits_for_approval(run):
            if github_folder_unchanged and round.pod.github.installation:
                runs.approve(run)
                under_way = True
        elif run.status != "completed":
            under_way = True
        elif counts:
            with suppress(Refusal):  # A broken run is no re-run.
                if transcript := runs.transcript_of(run):
                    record_machine_rerun(entry, Source.ACTIONS, RerunForm(transcript=transcript))
                    return True
    if not counts:
        _record_no_run(entry, "The workflow differs in the base, the default branch or the entry.")
    elif not under_way:
        _record_no_run(entry, "Its run was not approved, or left no usable transcript.")
    return False


def _record_no_run(entry: Entry, reason: str) -> None:
    """Have the house run the entry instead, so that no entrant gains by stopping its own run."""
    assert entry.revealed_at
    round = entry.round
    if (
        timezone.now() - entry.revealed_at >= FIRST_PAUSE  # GitHub takes a moment to start one.
        and round.phase not in JUDGED
        and round.brief.rules
        and house_replaces_actions(round.brief.rules.text)
        and not entry.reruns.filter(source=Source.ACTIONS).exists()
    ):
        record_machine_rerun(entry, Source.ACTIONS, RerunForm(no_run=reason))


def _schedule_next_poll(pull: PullRequest, *, done: bool) -> None:
    """Schedule the next poll, at growing intervals. A webhook's earlier time is kept."""
    assert pull.entry.revealed_at
    now = timezone.now()
    age = now - pull.entry.revealed_at
    row = PullRequest.objects.filter(pk=pull.pk)
    if done or age > GIVE_UP_AFTER:
        row.update(runs_due_at=None)
    else:
        row.filter(runs_due_at=pull.runs_due_at).update(runs_due_at=now + max(FIRST_PAUSE, age / 4))
