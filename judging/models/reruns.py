"""The model of a re-run of an entry's gate."""

from typing import Self

from django.db import models
from django.db.models import Q

from judging.models.seats import Seat, SeatState
from launchpad.protocol.records import RunFacts
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.phases import JUDGED
from rounds.models import Entry


class Source(models.TextChoices):
    JUDGE = "judge"
    ACTIONS = "actions"
    HOUSE = "house"


class RerunQuerySet(models.QuerySet["Rerun"]):
    def public(self) -> Self:
        """Return the re-runs that anyone may see. A judge's is hidden with its ballot."""
        with_its_ballot = Q(seat__state=SeatState.ANSWERED, seat__round__phase__in=JUDGED)
        return self.filter(Q(seat=None) | with_its_ballot)

    def usable(self) -> Self:
        return self.exclude(outcome=Outcome.NO_RUN)

    def by_machines(self) -> Self:
        return self.filter(seat=None, after_ranking=False)

    def missed_by_actions(self) -> Self:
        return self.by_machines().filter(source=Source.ACTIONS, outcome=Outcome.NO_RUN)


class Rerun(models.Model):
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="reruns")
    source = models.CharField(max_length=8, choices=Source)
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, blank=True, related_name="reruns")
    outcome = models.CharField(max_length=8, choices=[(o.value, o.value) for o in Outcome])
    transcript = models.CharField(max_length=64, blank=True)
    reason = models.TextField(blank=True, help_text="Why there was no run.")
    programs = models.JSONField(default=dict, blank=True, help_text="Each one's version.")
    excused = models.BooleanField(default=False, help_text="It failed with other programs.")
    logs = models.CharField(max_length=64, blank=True)
    artifacts = models.JSONField(default=dict, blank=True, help_text="A file's path, to its hash.")
    details = models.CharField(max_length=64, blank=True, help_text="The salted file of its text.")
    after_ranking = models.BooleanField(default=False, help_text="Evidence only.")
    at = models.DateTimeField()

    objects = RerunQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["seat", "entry"], name="one_rerun_a_seat")]

    @property
    def facts(self) -> RunFacts:
        """The re-run as a ballot or a record states it, with its text left to `details`."""
        # Sorted by hash, so that not even the order of the names is stated.
        numbered = {str(n): each for n, each in enumerate(sorted(self.artifacts.values()), 1)}
        return RunFacts(
            outcome=self.outcome,
            transcript=self.transcript or None,
            no_run=None,
            logs=self.logs or None,
            artifacts=numbered,
            programs=self.programs,
            details=self.details or None,
        )

    @property
    def subjects(self) -> list[str]:
        """The subjects that withhold this run's `reason` and the names of its files."""
        return [*self.entry.subjects, self.details]

    @property
    def files(self) -> dict[str, str]:
        """The hash of each of the run's stored files, by file name."""
        named = {"transcript.json": self.transcript, "logs.json": self.logs}
        named |= {f"artifacts/{path}": digest for path, digest in self.artifacts.items()}
        return {name: digest for name, digest in named.items() if digest}
