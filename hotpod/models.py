"""Acts that may be sent again, and unfinished launches."""

from django.db import models

from accounts.models import Account


class Act(models.Model):
    """A POST that must not happen twice. hotpod/acts/once.py says how."""

    name = models.CharField(max_length=64, primary_key=True)
    request = models.CharField(max_length=64, help_text="A keyed hash of what it asked for.")
    answer = models.TextField(blank=True, help_text="Encrypted. Empty while the act runs.")
    running_until = models.DateTimeField(null=True, help_text="Renewed while the act runs.")
    expires_at = models.DateTimeField(db_index=True)


class LaunchDraft(models.Model):
    """What an account has typed into the launch form. Nobody else sees it."""

    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
    revision = models.CharField(max_length=32, help_text="Of the page that may save to it.")
    typed = models.TextField(help_text="JSON as text, since jsonb refuses NUL.")
    from_file = models.BooleanField(default=False)
