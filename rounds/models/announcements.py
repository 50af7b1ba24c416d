"""The model of an announcement."""

from django.db import models

from rounds.models.pods import Pod


class Announcement(models.Model):
    """A message from a creator to a pod's followers. It changes no brief."""

    pod = models.ForeignKey(Pod, models.PROTECT, related_name="announcements")
    at = models.DateTimeField()
    text = models.TextField()
    salt = models.CharField(max_length=64, blank=True, help_text="Version 0.1 had none.")
    hash = models.CharField(max_length=64, help_text="On the ledger, in place of the text.")

    class Meta:
        ordering = ["-at", "-pk"]
