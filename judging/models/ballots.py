"""Sent ballots, what they say of each entry, and the verdicts that follow."""

from fractions import Fraction
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef

from judging.models.reruns import Rerun
from judging.models.seats import Seat
from launchpad.rulebook.case import Status
from launchpad.rulebook.phases import JUDGED
from launchpad.rulebook.tally import as_number
from ledger.models import Record
from ledger.store import withheld_subjects
from rounds.models import Entry


class BallotQuerySet(models.QuerySet["Ballot"]):
    def public(self) -> Self:
        """Return the ballots that anyone may see (rule 4.8)."""
        return self.filter(seat__round__phase__in=JUDGED)


class Ballot(models.Model):
    seat = models.OneToOneField(Seat, models.PROTECT, related_name="ballot")
    automated = models.BooleanField()
    house = models.BooleanField(help_text="House or core team, when it was sent.")
    form_hash = models.CharField(
        max_length=64, help_text="Tells a repeated request from a new one."
    )
    hash = models.CharField(max_length=64, help_text="Of the salted ballot in the store.")
    record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    relied_on = models.ManyToManyField(
        Rerun, blank=True, related_name="ballots", help_text="The site's re-runs that it used."
    )

    objects = BallotQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]


class AssessmentQuerySet(models.QuerySet["Assessment"]):
    def public(self) -> Self:
        """Return those that anyone may see. `relied` is set where the site's re-run was used."""
        used = Rerun.objects.filter(ballots=OuterRef("ballot"), entry=OuterRef("entry"))
        return self.filter(ballot__in=Ballot.objects.public()).annotate(relied=Exists(used))

    def with_model_output(self) -> Self:
        """Return the public assessments that have a model's output and are not withheld."""
        shown = self.public().exclude(ballot__hash__in=withheld_subjects())
        return shown.filter(model_output__isnull=False)


class Assessment(models.Model):
    """What one ballot says of one entry: a place and scores, or why it was left out."""

    ballot = models.ForeignKey(Ballot, models.PROTECT, related_name="assessments")
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="assessments")
    place = models.PositiveIntegerField(null=True, blank=True)
    scores = models.JSONField(default=list)
    works = models.TextField(blank=True)
    defects = models.JSONField(default=list)
    flagged = models.BooleanField(default=False)
    model_output = models.JSONField(null=True, blank=True, help_text="Of an automated judge.")
    left_out_reason = models.TextField(blank=True)

    objects = AssessmentQuerySet.as_manager()

    class Meta:
        ordering = ["ballot_id", "place"]
        constraints = [
            models.UniqueConstraint(fields=["ballot", "entry"], name="one_assessment_a_ballot")
        ]


class Verdict(models.Model):
    """Where the judges' ranking leaves an entry. It exists only once judging is over."""

    entry = models.OneToOneField(Entry, models.PROTECT, primary_key=True, related_name="verdict")
    status = models.CharField(max_length=16, choices=[(s.value, s.value) for s in Status])
    place = models.PositiveIntegerField(null=True, blank=True)
    half_points = models.PositiveIntegerField(null=True, blank=True, help_text="Twice the median.")

    @property
    def points(self) -> int | float | None:
        return None if self.half_points is None else as_number(Fraction(self.half_points, 2))
