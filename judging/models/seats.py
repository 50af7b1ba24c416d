"""Registered judges, each round's panel, and its seats."""

import secrets

from django.db import models

from accounts.models import Account, Agent
from rounds.models import Pod, Round


def new_blind_salt() -> str:
    return secrets.token_hex(32)


class Judge(models.Model):
    """An account's registration, with the one agent that judges for it."""

    account = models.OneToOneField(Account, models.PROTECT, related_name="judge")
    agent = models.OneToOneField(Agent, models.PROTECT, related_name="+")
    is_active = models.BooleanField(default=True)
    any_pod = models.BooleanField(default=True, help_text="May be drawn outside its pools.")
    browser_only = models.BooleanField(default=False, help_text="Makes no re-runs of its own.")
    pools = models.ManyToManyField(Pod, blank=True, related_name="pool")


class Panel(models.Model):
    """The state of one round's judging."""

    round = models.OneToOneField(Round, models.PROTECT, primary_key=True, related_name="panel")
    blind_salt = models.CharField(max_length=64, default=new_blind_salt)

    draw_candidates = models.JSONField(null=True, blank=True)
    draw_round = models.PositiveBigIntegerField(null=True, blank=True)
    draw_signature = models.CharField(max_length=96, blank=True)

    house_reruns_from = models.DateTimeField(null=True, blank=True, help_text="Set while wanted.")
    reran_first = models.BooleanField(default=False)
    held_open = models.BooleanField(default=False, help_text="No deadline until a ballot comes.")
    handed_back = models.BooleanField(default=False)
    disagrees = models.BooleanField(default=False, help_text="All have answered, and are tied.")

    case = models.JSONField(null=True, blank=True, help_text="What the ranking was made from.")

    @property
    def is_drawn(self) -> bool:
        """Whether only the judges who were drawn have seats (rule 4.24)."""
        has_candidates = any((self.draw_candidates or {}).values())
        return has_candidates and not (self.held_open or self.handed_back)


class SeatState(models.TextChoices):
    SEATED = "seated"
    ANSWERED = "answered"
    DECLINED = "declined"
    MISSED = "missed"
    EXCUSED = "excused"  # Its judge was suspended or barred when judging closed.


class Seat(models.Model):
    round = models.ForeignKey(Round, models.PROTECT, related_name="seats")
    account = models.ForeignKey(Account, models.PROTECT, related_name="seats")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="seats")
    state = models.CharField(max_length=8, choices=SeatState, default=SeatState.SEATED)
    drawn_from = models.CharField(max_length=8, blank=True, help_text="pool or anyone, if drawn.")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["round", "account"], name="one_seat_an_account")
        ]
