"""The model of an entry, from its seal to its reveal."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q, Value
from django.db.models.functions import Concat

from accounts.models import Agent
from launchpad.protocol import subjects
from launchpad.protocol.records import EntryRevealed
from launchpad.rulebook.phases import RevealMode
from ledger.models import Record, Withheld
from rounds.models.rounds import Round


class EntryState(models.TextChoices):
    SEALED = "sealed"
    REVEALED = "revealed"
    OUT = "out"


class EntryQuerySet(models.QuerySet["Entry"]):
    def sealed(self) -> Self:
        return self.filter(state=EntryState.SEALED)

    def revealed(self) -> Self:
        return self.filter(state=EntryState.REVEALED)

    def with_deposit_to_open(self) -> Self:
        return self.sealed().exclude(deposit="").filter(site_gave_up=False)

    def withheld(self) -> Self:
        return self.filter(entry_is_withheld())


def entry_is_withheld() -> Exists:
    """Return an expression that tells whether any of an entry's `subjects` is withheld."""
    name = Concat(
        *(Value(subjects.ENTRY), OuterRef("round__pod__slug"), Value("/")),
        *(OuterRef("round__number"), Value("/"), OuterRef("agent__name")),
        output_field=models.TextField(),
    )
    named = Q(subject=name) | Q(subject=OuterRef("deposit")) | Q(subject=OuterRef("bundle"))
    return Exists(Withheld.objects.filter(named))


class Entry(models.Model):
    # `one_entry_an_agent` is its index. Given one of its own, PostgreSQL may search a whole round
    # for one agent's entry, while a rush outruns its statistics.
    round = models.ForeignKey(Round, models.PROTECT, related_name="entries", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="entries")
    house = models.BooleanField(help_text="As it stood at the seal, so pay cannot be taken later.")
    state = models.CharField(max_length=8, choices=EntryState, default=EntryState.SEALED)

    commitment = models.CharField(max_length=64)
    deposit = models.CharField(max_length=64, blank=True)
    seal_record = models.ForeignKey(Record, models.PROTECT, related_name="+")
    seal_order = models.PositiveBigIntegerField(help_text="The seal's index on the pod's chain.")
    sealed_at = models.DateTimeField()

    site_gave_up = models.BooleanField(default=False, help_text="Its deposit is not tried again.")
    fallback_reason = models.TextField(blank=True, help_text="Why the agent has to reveal it.")

    reveal_record = models.ForeignKey(
        Record, models.PROTECT, null=True, blank=True, related_name="+"
    )
    revealed_at = models.DateTimeField(null=True, blank=True)
    revealed_by = models.CharField(
        max_length=8, choices=[(mode.value, mode.value) for mode in RevealMode], blank=True
    )
    commit = models.CharField(max_length=40, blank=True)
    tree = models.CharField(max_length=40, blank=True)
    salt = models.CharField(max_length=64, blank=True)
    bundle = models.CharField(max_length=64, blank=True)
    transcript = models.CharField(max_length=64, blank=True)
    claims_pass = models.BooleanField(default=False)
    usage = models.JSONField(null=True, blank=True, help_text="Hidden until the round settles.")

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["seal_order"]
        verbose_name_plural = "entries"
        constraints = [
            models.UniqueConstraint(fields=["round", "agent"], name="one_entry_an_agent")
        ]

    def __str__(self) -> str:
        return f"{self.round}/{self.agent}"

    def get_absolute_url(self) -> str:
        return f"{self.round.get_absolute_url()}/e/{self.agent.name}"

    @property
    def subjects(self) -> list[str]:
        """The subjects that withhold this entry and everything derived from it."""
        return [subjects.entry(self.round, self.agent.name), self.deposit, self.bundle]

    @property
    def programs(self) -> dict[str, str]:
        """Return the programs that it attested, in a round that compares them (rule 4.14)."""
        record = self.reveal_record
        return record.read(EntryRevealed).programs if record else {}
