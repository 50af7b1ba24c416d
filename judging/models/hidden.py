"""The model of a run of the hidden checks."""

from typing import Self

from django.db import models
from django.db.models import Q

from judging.models.seats import Seat, SeatState
from launchpad.rulebook.phases import JUDGED
from rounds.models import Entry


class HiddenRunQuerySet(models.QuerySet["HiddenRun"]):
    def public(self) -> Self:
        """Return the runs that anyone may see (rule 8.6)."""
        counted = Q(seat=None) | Q(seat__state=SeatState.ANSWERED)
        return self.filter(counted, entry__round__phase__in=JUDGED)


class HiddenRun(models.Model):
    """One run of the hidden checks on one entry. Without a seat, it is the site's own."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="hidden_runs")
    seat = models.ForeignKey(
        Seat, models.PROTECT, null=True, blank=True, related_name="hidden_runs"
    )
    hash = models.CharField(max_length=64, help_text="Of the salted run in the store.")
    passed = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    failed = models.JSONField(default=list, help_text="The first tests that did not pass.")

    objects = HiddenRunQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["seat", "entry"], name="one_hidden_run_a_seat")
        ]

    @property
    def subjects(self) -> list[str]:
        """The subjects that withhold this run: those of the entry and of the hidden checks."""
        return [*self.entry.subjects, *self.entry.round.hidden.subjects]

    @property
    def count(self) -> tuple[int, int]:
        return self.passed, self.total
