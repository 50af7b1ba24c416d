"""The model of a round's hidden checks."""

from typing import Self

from django.db import models

from launchpad.protocol import subjects
from launchpad.rulebook.phases import RevealMode
from ledger.models import Record
from rounds.models.rounds import Round


class HiddenQuerySet(models.QuerySet["Hidden"]):
    def sealed(self) -> Self:
        return self.filter(reveal_record=None)

    def revealed(self) -> Self:
        return self.exclude(reveal_record=None)

    def with_deposit_to_open(self) -> Self:
        return self.sealed().exclude(deposit="").filter(deposit_is_bad=False)


class Hidden(models.Model):
    """A round's hidden checks. Once revealed, they are the stored file named by the commitment."""

    round = models.OneToOneField(Round, models.PROTECT, primary_key=True, related_name="hidden")
    commitment = models.CharField(max_length=64)
    deposit = models.CharField(max_length=64, blank=True)
    seal_record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    sealed_at = models.DateTimeField()

    deposit_is_bad = models.BooleanField(default=False)
    fallback_reason = models.TextField(blank=True, help_text="Why the creator has to reveal them.")

    reveal_record = models.ForeignKey(
        Record, models.PROTECT, null=True, blank=True, related_name="+"
    )
    revealed_by = models.CharField(
        max_length=8, choices=[(mode.value, mode.value) for mode in RevealMode], blank=True
    )
    house_has_tried = models.BooleanField(default=False, help_text="To run them on every entry.")

    objects = HiddenQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "hidden checks"

    @property
    def subjects(self) -> list[str]:
        """The subjects that withhold these checks and every run of them."""
        return [subjects.hidden_checks(self.round), self.commitment]

    @property
    def needs_creator(self) -> bool:
        return not self.revealed_by and (not self.deposit or bool(self.fallback_reason))
