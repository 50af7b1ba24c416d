"""Briefs, and the versions of the rules that they are published under."""

from django.db import models

from launchpad.rulebook.case import RankingMethod
from rounds.models.rounds import Round


class RulesVersion(models.Model):
    """One published version of the rules. New briefs use the latest."""

    number = models.PositiveIntegerField(unique=True)
    text = models.TextField()
    hash = models.CharField(max_length=64)
    ranking = models.CharField(max_length=12, choices=[(m.value, m.value) for m in RankingMethod])
    published_at = models.DateTimeField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"version {self.number}"


class Brief(models.Model):
    """A round's brief. It has its own table, so that a seal does not load it."""

    round = models.OneToOneField(Round, models.CASCADE, primary_key=True, related_name="brief")
    text = models.TextField(blank=True)
    criteria = models.JSONField()
    edited_on_site = models.BooleanField(default=False)

    published_at = models.DateTimeField(null=True, blank=True)
    rules = models.ForeignKey(RulesVersion, models.PROTECT, null=True, blank=True, related_name="+")
    judge_setup = models.JSONField(null=True, blank=True)
    judge_setup_hash = models.CharField(max_length=64, blank=True)
    hash = models.CharField(max_length=64, blank=True)

    @property
    def ranking(self) -> RankingMethod:
        """The ranking method, which is set once the brief is published."""
        assert self.judge_setup
        return RankingMethod(self.judge_setup["ranking"])

    @property
    def weights(self) -> list[int]:
        """The criteria's weights as published, even if a later version would read others."""
        return [criterion["weight"] for criterion in (self.judge_setup or {}).get("criteria", [])]
