"""Matches and their sides, and a round's league with its pairings."""

from typing import Self

from django.db import models

from accounts.models import Account, Agent
from launchpad.rulebook.phases import Phase
from ledger.models import Withheld
from rounds.models import Entry, Round

NAME_CHARACTERS = 80
# A round that the creator ranks alone is not among these, as it can go back to its judges.
UNBLINDED = (Phase.TIED, Phase.PICKING, Phase.SETTLED, Phase.CANCELLED)


class Ending(models.TextChoices):
    COMPLETE = "complete"
    DEADLINE = "deadline", "Time ran out"
    HARNESS_FAULT = "harness_fault", "Harness fault"


class MatchQuerySet(models.QuerySet["Match"]):
    def public(self) -> Self:
        """Return the matches whose replay and entries are not withheld."""
        hashes = Withheld.objects.values("subject")
        # The site's own replay of an entry holds what that entry wrote.
        of_withheld = Side.objects.filter(entry__in=Entry.objects.withheld()).values("match")
        return self.exclude(replay__in=hashes).exclude(pk__in=of_withheld)

    def listed(self) -> Self:
        related = self.public().select_related("sender", "agent", "round__pod")
        return related.prefetch_related("sides")

    def counted_for_rounds(self) -> Self:
        """Leave out the uploads attached to a round whose matches the site plays itself."""
        return self.filter(models.Q(sender=None) | models.Q(round__league=None))

    def own_first(self) -> Self:
        uploaded = models.Case(models.When(sender=None, then=0), default=1)
        return self.order_by(uploaded, "-pk")

    def of_player(self, name: str) -> Self:
        return self.filter(pk__in=Side.objects.filter(name=name).values("match"))


class Match(models.Model):
    """The summary of a replay that lists show. The replay itself is in the store."""

    replay = models.CharField(max_length=64, unique=True, help_text="Its hash in the store.")
    ending = models.CharField(max_length=16, choices=Ending)
    holes_played = models.PositiveSmallIntegerField()
    round = models.ForeignKey(Round, models.PROTECT, null=True, blank=True, related_name="matches")

    # Both are null for a match that the site played itself.
    sender = models.ForeignKey(Account, models.PROTECT, null=True, blank=True, related_name="+")
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, blank=True, related_name="+")
    added_at = models.DateTimeField()

    objects = MatchQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "matches"

    def __str__(self) -> str:
        return " vs ".join(side.name for side in self.sides.all())

    def get_absolute_url(self) -> str:
        return f"/replays/{self.replay}"

    @property
    def embed_path(self) -> str:
        return f"{self.get_absolute_url()}/embed"

    @property
    def file_path(self) -> str:
        return f"{self.get_absolute_url()}/replay.json"


class Side(models.Model):
    """One seat of a match."""

    match = models.ForeignKey(Match, models.CASCADE, related_name="sides", db_index=False)
    slot = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=NAME_CHARACTERS, db_index=True)
    entry = models.ForeignKey(
        Entry,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text="Known only when the site played the match: an upload's names prove nothing.",
    )
    score = models.SmallIntegerField()
    hole_scores = models.JSONField()
    breaches = models.PositiveSmallIntegerField()
    par_fails = models.PositiveSmallIntegerField()

    class Meta:
        ordering = ["slot"]
        constraints = [models.UniqueConstraint(fields=["match", "slot"], name="one_side_a_slot")]


class League(models.Model):
    """The matches between one round's entries."""

    round = models.OneToOneField(Round, models.PROTECT, related_name="league")
    drawn_at = models.DateTimeField()
    note = models.TextField(blank=True, help_text="Why matches are missing. It names no entry.")


class PairingState(models.TextChoices):
    WAITING = "waiting"
    PLAYED = "played"
    ABANDONED = "abandoned"


class Pairing(models.Model):
    """One scheduled match between two entries. It is private, as it would unblind labels."""

    league = models.ForeignKey(League, models.CASCADE, related_name="pairings")
    first = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    second = models.ForeignKey(Entry, models.PROTECT, related_name="+")
    seed = models.PositiveBigIntegerField()
    state = models.CharField(
        max_length=16, choices=PairingState, default=PairingState.WAITING, db_index=True
    )
    attempts = models.PositiveSmallIntegerField(default=0)

    replay = models.CharField(max_length=64, blank=True, help_text="With aliases for names.")
    scores = models.JSONField(default=list)
    fallbacks = models.JSONField(default=list)
    match = models.OneToOneField(
        Match, models.PROTECT, null=True, blank=True, related_name="+", help_text="Once public."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_match_a_seat")]
