"""What a race knows beyond its round: which agent made each entry, and at what cost."""

from django.db import models

from rounds.models import Round


class Race(models.Model):
    repository = models.TextField(help_text="The path of the checkout's git folder.")
    number = models.PositiveIntegerField(help_text="Among the races on that repository.")
    round = models.OneToOneField(Round, models.PROTECT, related_name="race")
    head = models.CharField(max_length=40, help_text="The commit that the agents started from.")
    is_scored = models.BooleanField(default=False, help_text="Not if it was cut short.")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["repository", "number"], name="one_race")]

    def get_absolute_url(self) -> str:
        return f"{self.round.pod.get_absolute_url()}/race"


class Result(models.TextChoices):
    PASS = "pass"
    FAIL = "fail"
    TIMEOUT = "timeout"
    CRASHED = "crashed"
    NO_CHANGE = "no_change"


class Attempt(models.Model):
    """One agent's work in a race. In the round it goes only by its label."""

    race = models.ForeignKey(Race, models.CASCADE, related_name="attempts")
    label = models.CharField(max_length=1)
    agent = models.TextField()
    position = models.PositiveSmallIntegerField(help_text="Among the --agent options.")

    result = models.CharField(
        max_length=10, choices=Result, blank=True, help_text="Empty at first."
    )
    detail = models.TextField(blank=True, help_text="Why it has no entry, or why that failed.")
    was_stopped = models.BooleanField(default=False, help_text="By Ctrl-C, so it counts nowhere.")
    branch = models.CharField(max_length=40, blank=True)
    tree = models.CharField(max_length=40, blank=True, help_text="The files on that branch.")
    seconds = models.FloatField(null=True)
    tokens = models.PositiveBigIntegerField(null=True)
    cost_usd = models.FloatField(null=True)
    change = models.JSONField(null=True, help_text="The files changed, lines added and removed.")
    tests = models.JSONField(null=True, help_text="How many of the gate's passed, and of how many.")
    cross_tests = models.JSONField(default=dict, help_text="The same for each label's new tests.")

    class Meta:
        ordering = ["label"]
        constraints = [models.UniqueConstraint(fields=["race", "label"], name="one_attempt")]

    @property
    def entrant(self) -> str:
        """Return the name of the site's agent that enters its work."""
        return f"entry-{self.label.lower()}"
