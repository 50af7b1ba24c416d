"""The model of a preview."""

from django.db import models

from rounds.models import Entry


class Preview(models.Model):
    """What the site built of one entry. It is empty if the entry has nothing to show."""

    entry = models.OneToOneField(Entry, models.PROTECT, related_name="preview")
    files = models.JSONField(default=dict, help_text="Each path's hash in the store.")
    outputs = models.JSONField(default=list, help_text="What the pod's examples printed.")
    problem = models.TextField(blank=True, help_text="Why it has no files, or no outputs.")
    log = models.TextField(blank=True, help_text="The end of a failed build's log.")
    retry_at = models.DateTimeField(null=True, blank=True, help_text="After a machine's fault.")

    def __str__(self) -> str:
        return f"the preview of {self.entry}"

    @property
    def subjects(self) -> list[str]:
        """The subjects that withhold this preview: those of the entry and of its base."""
        return [*self.entry.subjects, *self.entry.round.base_subjects]
