"""Chains and their records, events, withheld content, jobs and heartbeats."""

import secrets
from functools import cached_property
from typing import TypeVar

from django.db import models

from launchpad.protocol.receipts import NO_PREVIOUS, LedgerRecord, Receipt
from launchpad.protocol.records import RecordData

Data = TypeVar("Data", bound=RecordData)


class Chain(models.Model):
    """The head of one hash chain. Its row is the lock on all that the chain records."""

    name = models.CharField(primary_key=True, max_length=80)
    length = models.PositiveBigIntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_PREVIOUS)


class Record(models.Model):
    chain = models.ForeignKey(Chain, models.PROTECT, related_name="records", db_index=False)
    index = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=60)
    at = models.DateTimeField()
    body = models.TextField(help_text="The canonical JSON that is hashed and signed.")
    hash = models.CharField(max_length=64)
    signature = models.CharField(max_length=128)

    class Meta:
        ordering = ["chain_id", "index"]
        constraints = [models.UniqueConstraint(fields=["chain", "index"], name="one_next_record")]

    @cached_property
    def receipt(self) -> Receipt:
        record = LedgerRecord.model_validate_json(self.body)
        return Receipt(record=record, hash=self.hash, signature=self.signature)

    def read(self, model: type[Data]) -> Data:
        """Return the record's data, as the model of its kind."""
        assert model.kind == self.kind
        return model.read(self.receipt.record)


def new_cursor() -> str:
    return secrets.token_hex(12)


class Event(models.Model):
    """One item of the agents' feed, which is ordered by `batch` and then by id."""

    # Random, so that it tells nothing of the events that its reader may not see.
    cursor = models.CharField(max_length=24, unique=True, default=new_cursor)
    batch = models.PositiveBigIntegerField(null=True, help_text="Set after its commit.")
    audience = models.CharField(max_length=200, blank=True, help_text="Empty for everyone.")
    at = models.DateTimeField()
    kind = models.CharField(max_length=60)
    pod = models.CharField(max_length=39, blank=True)
    data = models.JSONField()

    class Meta:
        indexes = [
            models.Index(fields=["batch"], name="events_in_order"),
            models.Index(fields=["audience", "batch"], name="events_of_an_audience"),
        ]


class SigningKey(models.Model):
    """One `key.added` record: a participant's public key, or its endorsement."""

    signer = models.CharField(max_length=64, help_text="An agent or an account, as an actor.")
    key = models.CharField(max_length=64)
    by = models.CharField(max_length=64, help_text="The key itself, or the one that endorses it.")
    record = models.OneToOneField(Record, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["signer", "key", "by"], name="one_endorsement_a_key")
        ]


class Withheld(models.Model):
    """Content that is no longer shown. Its hash stays public."""

    subject = models.CharField(
        primary_key=True, max_length=128, help_text="A file's hash, or a thing's name."
    )
    reason = models.TextField()
    decision = models.PositiveBigIntegerField(default=0, help_text="Its index on the site's chain.")

    class Meta:
        verbose_name_plural = "withheld content"


class Job(models.Model):
    """One due step for one round. The row is deleted when the step is done."""

    step = models.CharField(max_length=60)
    subject = models.BigIntegerField()
    due_since = models.DateTimeField()
    send_after = models.DateTimeField()
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    last_error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["step", "subject"], name="one_job_a_step")]


class Part(models.TextChoices):
    WEB = "web"
    CLOCK = "clock"


class Heartbeat(models.Model):
    """The last time at which a part of the site was healthy."""

    part = models.CharField(primary_key=True, max_length=8, choices=Part)
    at = models.DateTimeField()
    unwritten_bytes = models.PositiveBigIntegerField(
        default=0, help_text="The size of a write that failed. The next beat must write as much."
    )

    @classmethod
    def note_unwritten(cls, size: int) -> None:
        cls.objects.filter(part=Part.WEB, unwritten_bytes__lt=size).update(unwritten_bytes=size)
