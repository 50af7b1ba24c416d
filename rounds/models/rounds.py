"""Rounds, and the changes to their schedules."""

from dataclasses import fields
from functools import cached_property
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Concat

from launchpad.protocol import subjects
from launchpad.rulebook.phases import ENDED, Phase, RevealMode
from launchpad.rulebook.schedule import Deadlines
from launchpad.sealing.chain import DrandChain
from launchpad.sealing.opening import RoundTerms
from ledger.models import Withheld
from rounds.models.pods import Pod


class Merge(models.TextChoices):
    PENDING = "pending"
    NEEDS_CREATOR = "needs_creator"
    MERGED = "merged"
    DECLINED = "declined"


class RoundQuerySet(models.QuerySet["Round"]):
    def unfinished(self) -> Self:
        return self.exclude(phase__in=ENDED)

    def before(self, round: "Round") -> Self:
        return self.filter(pod=round.pod_id, number__lt=round.number)

    def with_base_state(self) -> Self:
        """Annotate rounds with `base_withheld`, which is true only while entries are open."""
        merged = Concat(
            Value(subjects.MERGED),
            OuterRef("pod__slug"),
            Value("/"),
            output_field=models.TextField(),
        )
        rows = Withheld.objects.filter(
            Q(subject=OuterRef("base_bundle")) | Q(subject__startswith=merged)
        )
        return self.annotate(base_withheld=Q(Exists(rows), phase=Phase.BUILDING))


class Round(models.Model):
    pod = models.ForeignKey(Pod, models.PROTECT, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    title = models.CharField(max_length=200)
    prize = models.PositiveBigIntegerField()
    phase = models.CharField(
        max_length=16,
        choices=[(phase.value, phase.label) for phase in Phase],
        default=Phase.PLANNED.value,
        db_index=True,
    )

    # Fixed with the brief.
    season = models.PositiveIntegerField(default=0)
    reveal_mode = models.CharField(
        max_length=8, choices=[(mode.value, mode.value) for mode in RevealMode], blank=True
    )
    runner = models.TextField(blank=True)

    # The checks on the default branch, and how they did when the site tried them.
    tried_commit = models.CharField(max_length=40, blank=True)
    check_problems = models.JSONField(default=list, blank=True)
    trial_note = models.TextField(blank=True)
    harness_digest = models.CharField(max_length=64, blank=True)

    # Fixed at the opening.
    opened_at = models.DateTimeField(null=True, blank=True)
    base = models.CharField(max_length=40, blank=True)
    base_bundle = models.CharField(max_length=64, blank=True)
    rolled_in = models.PositiveBigIntegerField(default=0)
    drand_chain = models.JSONField(null=True, blank=True)

    build_deadline = models.DateTimeField(null=True, blank=True)
    reveal_deadline = models.DateTimeField(null=True, blank=True)
    judges_deadline = models.DateTimeField(null=True, blank=True)
    rank_deadline = models.DateTimeField(null=True, blank=True)
    pick_deadline = models.DateTimeField(null=True, blank=True)
    timelocked = models.BooleanField(default=False, help_text="A deposit has been sealed.")
    on_taskmarket = models.BooleanField(default=False)
    given_back_until = models.DateTimeField(null=True, blank=True)
    beacon_signature = models.CharField(max_length=96, blank=True)
    judging_opened_at = models.DateTimeField(null=True, blank=True)

    # Written when the round ends. The next opening reads these, and nothing of the later apps.
    ended_at = models.DateTimeField(null=True, blank=True)
    cancel_reason = models.TextField(blank=True)
    winner = models.OneToOneField("Entry", models.PROTECT, null=True, blank=True, related_name="+")
    fixes = models.JSONField(default=list, blank=True)
    rolls_over = models.PositiveBigIntegerField(default=0)
    merge = models.CharField(max_length=16, choices=Merge, blank=True)
    merge_note = models.TextField(blank=True)
    # Names the changes to tests that the creator has seen and agreed to.
    merge_confirmation = models.CharField(max_length=64, blank=True)

    objects = RoundQuerySet.as_manager()

    class Meta:
        ordering = ["pod_id", "number"]
        constraints = [models.UniqueConstraint(fields=["pod", "number"], name="one_round_a_number")]

    def __str__(self) -> str:
        return f"{self.pod.slug}/{self.number}"

    def get_absolute_url(self) -> str:
        return f"{self.pod.get_absolute_url()}/m/{self.number}"

    @property
    def base_subjects(self) -> list[str]:
        """The subjects that withhold this round's base."""
        return [self.base_bundle, *subjects.merged(self.pod.slug, before=self.number)]

    @property
    def has_checks(self) -> bool:
        return self.number in self.pod.rounds_with_checks

    @property
    def may_close_early(self) -> bool:
        """Whether the build can be closed once every named entrant has sealed (rule 9.5)."""
        return self.phase == Phase.BUILDING and bool(self.pod.entrants) and not self.timelocked

    @property
    def deadlines(self) -> Deadlines:
        """The round's deadlines, which are set once it has opened."""
        return Deadlines(*(getattr(self, f"{field.name}_deadline") for field in fields(Deadlines)))

    @deadlines.setter
    def deadlines(self, deadlines: Deadlines) -> None:
        for name, deadline in vars(deadlines).items():
            setattr(self, f"{name}_deadline", deadline)

    @cached_property
    def drand(self) -> DrandChain:
        return DrandChain.model_validate(self.drand_chain)

    @property
    def drand_round(self) -> int:
        assert self.build_deadline
        return self.drand.first_round_not_before(self.build_deadline)

    @property
    def terms(self) -> RoundTerms:
        return RoundTerms(self.pod.slug, self.number, self.base, self.harness_digest, self.runner)


class ScheduleChange(models.Model):
    round = models.ForeignKey(Round, models.PROTECT, related_name="schedule_changes")
    at = models.DateTimeField()
    reason = models.TextField()
    moves = models.JSONField(help_text="A deadline's name, to its old and new time.")
    # The outage that it gives back, if any, so that none is given back twice.
    down_from = models.DateTimeField(null=True, blank=True)
    down_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["at", "pk"]
