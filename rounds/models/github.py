"""GitHub repositories, pull requests, and the state of GitHub's rate limits."""

from datetime import timedelta

from django.db import models

from rounds.models.entries import Entry
from rounds.models.pods import Pod


class GitHubRepository(models.Model):
    """A pod's repository on GitHub. Its name may change, but its id does not."""

    pod = models.OneToOneField(Pod, models.PROTECT, primary_key=True, related_name="github")
    github_id = models.BigIntegerField(unique=True)
    full_name = models.CharField(max_length=140)
    url = models.URLField()
    clone_url = models.URLField()
    default_branch = models.CharField(max_length=255)
    installation = models.BigIntegerField(null=True, blank=True, help_text="Of the site's App.")

    fork = models.CharField(max_length=140, blank=True, help_text="Where entries are pushed.")
    fork_url = models.URLField(blank=True)
    fork_is_ready = models.BooleanField(default=False, help_text="It exists, with Actions off.")

    sync_due_at = models.DateTimeField()
    down_since = models.DateTimeField(null=True, blank=True)
    problem = models.TextField(blank=True, help_text="Why the last sync failed.")

    class Meta:
        verbose_name_plural = "GitHub repositories"


class PullRequest(models.Model):
    entry = models.OneToOneField(
        Entry, models.PROTECT, primary_key=True, related_name="pull_request"
    )
    number = models.PositiveIntegerField()
    url = models.URLField()
    runs_due_at = models.DateTimeField(null=True, help_text="When to look for its Actions run.")
    is_finished = models.BooleanField(default=False, help_text="Told its place, and closed.")


class GitHubWrite(models.Model):
    """One request that made content, kept for an hour to pace the next."""

    credential = models.CharField(max_length=40)
    at = models.DateTimeField()


class GitHubPause(models.Model):
    """The time until which GitHub has asked that a credential sends no request."""

    credential = models.CharField(primary_key=True, max_length=40)
    until = models.DateTimeField()
    length = models.DurationField(
        default=timedelta(minutes=1), help_text="Unless GitHub names one."
    )
