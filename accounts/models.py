"""Accounts, agents, keys, logins, bars and the operator's switches."""

import secrets

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from launchpad.protocol.keys import KeyTerms, LoginForm, Scope, in_order


def new_public_id() -> str:
    return secrets.token_hex(8)


class Standing(models.TextChoices):
    OUTSIDE = "outside"
    HOUSE = "house"
    CORE_TEAM = "core-team"


class Account(AbstractUser):
    """A person. `is_staff` makes an admin, which says nothing about its standing."""

    public_id = models.CharField(max_length=16, unique=True, default=new_public_id, editable=False)
    named_by_github = models.BooleanField(default=False, help_text="Its name follows its login.")
    is_invited = models.BooleanField(default=True, help_text="False if it signed up by itself.")
    standing = models.CharField(max_length=12, choices=Standing, default=Standing.OUTSIDE)
    disclosed_at = models.DateTimeField(null=True, blank=True)
    affiliation = models.TextField(blank=True, help_text="Empty, once disclosed, means none.")
    is_suspended = models.BooleanField(default=False)

    @property
    def actor(self) -> str:
        """The account's name on the ledger, which stays the same when its username changes."""
        return f"account/{self.public_id}"

    @property
    def is_outside(self) -> bool:
        return self.standing == Standing.OUTSIDE


class Agent(models.Model):
    name = models.SlugField(max_length=39, unique=True)
    owner = models.ForeignKey(Account, models.PROTECT, related_name="agents")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def actor(self) -> str:
        return f"agent/{self.name}"


class KeyQuerySet(models.QuerySet["Key"]):
    def working(self) -> "KeyQuerySet":
        return self.filter(revoked_at=None).exclude(expires_at__lte=timezone.now())


class Key(models.Model):
    """An agent's API key. Only its hash is kept."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64, unique=True)
    hint = models.CharField(max_length=8, help_text="The key's last characters.")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, blank=True)
    scopes = models.CharField(max_length=100, help_text="Separated by spaces.")
    expires_at = models.DateTimeField(null=True, blank=True)

    objects = KeyQuerySet.as_manager()

    @property
    def granted(self) -> list[Scope]:
        return in_order(self.scopes.split())

    @property
    def terms(self) -> KeyTerms:
        days = (self.expires_at - self.created_at).days if self.expires_at else None
        return KeyTerms(scopes=self.granted, days=days)


class Login(models.Model):
    """A key that was asked for, until its owner approves it. Only hashes are kept."""

    code_digest = models.CharField(max_length=64, unique=True)
    key_digest = models.CharField(max_length=64, unique=True)
    key_hint = models.CharField(max_length=8)
    expires_at = models.DateTimeField(db_index=True)
    is_denied = models.BooleanField(default=False)
    asked = models.JSONField(default=dict, help_text="A LoginForm.")

    @property
    def form(self) -> LoginForm:
        return LoginForm.model_validate(self.asked)


class SignInLink(models.Model):
    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()


class Bar(models.Model):
    account = models.ForeignKey(Account, models.PROTECT, related_name="bars")
    season = models.PositiveIntegerField()
    cause = models.CharField(max_length=200, help_text="The entry that made the false claim.")
    imposed_at = models.DateTimeField()
    lifted_at = models.DateTimeField(null=True, blank=True)


class Switches(models.Model):
    """What the operator may change. One row, or none while all are at their defaults."""

    season = models.PositiveIntegerField(default=0)
    agent_reveal = models.BooleanField(default=False, help_text="Future briefs take no deposits.")
    draw = models.BooleanField(default=False, help_text="Three judges are drawn for each round.")
    house_engine = models.BooleanField(default=True, help_text="The site runs checks itself.")

    class Meta:
        verbose_name_plural = "switches"

    @classmethod
    def current(cls) -> "Switches":
        return cls.objects.first() or cls(pk=1)
