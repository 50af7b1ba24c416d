"""A round's events that are in no record, and that one account is told of."""

from datetime import datetime

from accounts.models import Account
from ledger.models import Event
from rounds.models import Round


def as_creator(account: Account) -> str:
    """Return the audience of the events that an account may read only as a creator."""
    return f"creator/{account.public_id}"


def notify(audience: str, kind: str, round: Round, at: datetime, **data: int) -> None:
    """Add an event to the feed. The caller holds the round's lock."""
    data = {"round": round.number, **data}
    Event.objects.create(audience=audience, at=at, kind=kind, pod=round.pod.slug, data=data)
