"""The model of a pod."""

from django.db import models

from accounts.models import Account
from launchpad.protocol import subjects
from launchpad.rulebook.terms import PickRule, Windows
from ledger.store import WITHHELD


class Pod(models.Model):
    slug = models.SlugField(max_length=39, unique=True)
    written_title = models.CharField(max_length=200)
    written_pitch = models.TextField(blank=True)
    words_withheld = models.BooleanField(default=False, help_text="Its title and pitch.")
    creator = models.ForeignKey(Account, models.PROTECT, related_name="pods")
    launched_at = models.DateTimeField()
    runner = models.TextField(help_text="For briefs still to be published.")
    opens_at = models.DateTimeField(null=True, blank=True)
    runs_actions = models.BooleanField(default=False, help_text="GitHub Actions re-runs entries.")

    described_on_site = models.BooleanField(
        default=False, help_text="The launch form set its title and terms, not its file."
    )
    has_removed_rounds = models.BooleanField(
        default=False, help_text="Its file still lists rounds that the launch form removed."
    )

    # The terms, which freeze at the first opening.
    payout = models.JSONField()
    pick_rule = models.CharField(
        max_length=20, choices=[(rule.value, rule.value) for rule in PickRule]
    )
    brief_window = models.DurationField()
    build_window = models.DurationField()
    reveal_window = models.DurationField()
    rank_window = models.DurationField()
    pick_window = models.DurationField()
    entrants = models.JSONField(null=True, blank=True, help_text="Agents' names. Null admits any.")
    judges = models.JSONField(null=True, blank=True, help_text="Agents' names. Null admits any.")
    site_reruns = models.BooleanField(default=False, help_text="Judges may rely on the site's.")
    frozen_terms = models.JSONField(null=True, blank=True)
    terms_hash = models.CharField(max_length=64, blank=True)

    returned_points = models.PositiveBigIntegerField(
        default=0, help_text="Freed by corrections, for the next round to open."
    )

    # The site's copy of the default branch.
    head = models.CharField(max_length=40)
    bundle = models.CharField(max_length=64)
    file_problem = models.TextField(blank=True, help_text="Why its pod file cannot be read.")
    rounds_with_checks = models.JSONField(default=list)

    class Meta:
        ordering = ["-launched_at", "slug"]

    def __str__(self) -> str:
        return self.slug

    def get_absolute_url(self) -> str:
        return f"/p/{self.slug}"

    @property
    def title(self) -> str:
        """The pod's title, or a placeholder if it is withheld."""
        return "Title withheld" if self.words_withheld else self.written_title

    @title.setter
    def title(self, title: str) -> None:
        self.written_title = title

    @property
    def pitch(self) -> str:
        return WITHHELD if self.words_withheld else self.written_pitch

    @pitch.setter
    def pitch(self, pitch: str) -> None:
        self.written_pitch = pitch

    @property
    def repository_subjects(self) -> list[str]:
        return subjects.merged(self.slug, before=self.rounds.count() + 1)

    @property
    def chain_name(self) -> str:
        return f"pod/{self.slug}"

    @property
    def windows(self) -> Windows:
        return Windows(
            self.brief_window,
            self.build_window,
            self.reveal_window,
            self.rank_window,
            self.pick_window,
        )

    @windows.setter
    def windows(self, windows: Windows) -> None:
        for name, length in vars(windows).items():
            setattr(self, f"{name}_window", length)
