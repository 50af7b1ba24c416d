"""Who wants mail, and what they were sent."""

from django.db import models

from accounts.models import Account
from rounds.models import Round


class Subscription(models.Model):
    account = models.OneToOneField(Account, models.CASCADE, primary_key=True, related_name="+")
    address = models.EmailField(blank=True)
    is_confirmed = models.BooleanField(default=False)
    link_sent_at = models.DateTimeField(null=True, blank=True)

    judging = models.BooleanField(default=True)
    pick = models.BooleanField(default=True)
    waiting = models.BooleanField(default=True)
    reveal = models.BooleanField(default=True)
    news = models.BooleanField(default=False)


class Delivery(models.Model):
    """One notice to one account. With no `retry_at`, only a later cause sends it again."""

    account = models.ForeignKey(Account, models.CASCADE, related_name="+")
    round = models.ForeignKey(Round, models.CASCADE, related_name="+")
    notice = models.CharField(max_length=30)
    handed_back = models.BooleanField(help_text="A round that is handed back is judged anew.")

    retry_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveSmallIntegerField(default=0)
    last_error = models.TextField(blank=True, help_text="Empty once it is sent.")
    tried_at = models.DateTimeField()

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [
            models.UniqueConstraint(
                fields=["round", "account", "notice", "handed_back"], name="one_mail_a_notice"
            )
        ]
