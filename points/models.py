"""Settlements, places, awards and strikes."""

from django.db import models

from accounts.models import Agent
from launchpad.rulebook.pick import PickKind
from ledger.models import Record
from rounds.models import Entry, Round

MOVED_UP = "It moved up when another entry was struck."


class Settlement(models.Model):
    round = models.OneToOneField(Round, models.PROTECT, primary_key=True, related_name="settlement")
    pick = models.CharField(max_length=16, choices=[(k.value, k.label) for k in PickKind])
    record = models.ForeignKey(Record, models.PROTECT, related_name="+")


class Placing(models.Model):
    """An entry's place after the pick."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="placing")
    place = models.PositiveIntegerField()
    reason = models.TextField(blank=True, help_text="The creator's, if it gave its own order.")
    reason_file = models.CharField(
        max_length=64, blank=True, help_text="The salted file of the reason. Version 0.1 had none."
    )


class Role(models.TextChoices):
    ENTRY = "entry"
    JUDGE = "judge"


class Award(models.Model):
    round = models.ForeignKey(Round, models.PROTECT, related_name="awards")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="awards")
    role = models.CharField(max_length=8, choices=Role)
    points = models.BigIntegerField(help_text="Only a correction can be negative.")
    correction_reason = models.TextField(blank=True)
    record = models.ForeignKey(Record, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["round", "agent", "role"],
                condition=models.Q(correction_reason=""),
                name="paid_once",
            )
        ]

    @property
    def explanation(self) -> str:
        """The text to show with a correction. Its reason is shown only for the struck entry."""
        moved_up = self.correction_reason and self.points > 0
        return MOVED_UP if moved_up else self.correction_reason


class Strike(models.Model):
    """A paid entry that a house re-run failed after settlement."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="strike")
    reason = models.TextField()
