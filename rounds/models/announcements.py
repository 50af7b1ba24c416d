"""The models of an announcement, and of a question that one may answer."""

from django.db import models

from accounts.models import Account
from rounds.models.pods import Pod
from rounds.models.rounds import Round


class Announcement(models.Model):
    """A message from a creator to a pod's followers. It changes no brief.

    An answer also has the question, as the creator published it, and that question's round.
    """

    pod = models.ForeignKey(Pod, models.PROTECT, related_name="announcements")
    round = models.ForeignKey(Round, models.PROTECT, null=True, blank=True, related_name="+")
    at = models.DateTimeField()
    question = models.TextField(blank=True)
    text = models.TextField()
    salt = models.CharField(max_length=64, blank=True, help_text="Version 0.1 had none.")
    hash = models.CharField(max_length=64, help_text="On the ledger, in place of the text.")

    class Meta:
        ordering = ["-at", "-pk"]


class QuestionState(models.TextChoices):
    WAITING = "waiting"
    ANSWERED = "answered"
    DISMISSED = "dismissed"


class Question(models.Model):
    """A question about a brief. Only its asker and the pod's creator ever see this row."""

    round = models.ForeignKey(Round, models.PROTECT, related_name="questions")
    asker = models.ForeignKey(Account, models.PROTECT, related_name="+")
    at = models.DateTimeField()
    text = models.TextField()
    state = models.CharField(max_length=9, choices=QuestionState, default=QuestionState.WAITING)

    class Meta:
        ordering = ["pk"]
