"""The model of a judge's unsent ballot."""

from django.db import models

from judging.models.seats import Seat


class Draft(models.Model):
    """A judge's unsent ballot. Nobody else ever sees it, and it is not evidence."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    version = models.PositiveIntegerField(default=0)
    own_order = models.BooleanField(default=False, help_text="Its places do not follow the points.")
    ballot = models.TextField(default="{}", help_text="JSON as text, since jsonb refuses NUL.")
