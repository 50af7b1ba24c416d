"""Keeps within GitHub's rate limits. The state is in the database, so workers share it."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from launchpad.errors import MachineFault
from rounds.models import GitHubPause, GitHubWrite

WRITES_ALLOWED = {timedelta(minutes=1): 80, timedelta(hours=1): 500}
PAUSE_IF_NOT_TOLD = timedelta(minutes=1)


def rate_limited() -> MachineFault:
    return MachineFault(
        "github_rate_limit", "GitHub's rate limit is reached.", remedy="Try again later."
    )


def require_not_paused(credential: str) -> None:
    if GitHubPause.objects.filter(credential=credential, until__gt=timezone.now()).exists():
        raise rate_limited()


def pause(credential: str, headers: Mapping[str, str]) -> None:
    """Pause a credential for as long as GitHub's response headers ask."""
    until = timezone.now() + PAUSE_IF_NOT_TOLD
    if "retry-after" in headers:
        until = timezone.now() + timedelta(seconds=int(headers["retry-after"]))
    elif headers.get("x-ratelimit-remaining") == "0":
        until = datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
    GitHubPause.objects.update_or_create(credential=credential, defaults={"until": until})


def require_room_to_write(credential: str, taken: int = 0) -> None:
    writes, now = GitHubWrite.objects.filter(credential=credential), timezone.now()
    for span, allowed in WRITES_ALLOWED.items():
        if writes.filter(at__gt=now - span).count() - taken >= allowed:
            raise rate_limited()


def take_turn_to_write(credential: str) -> None:
    now = timezone.now()
    GitHubWrite.objects.filter(at__lte=now - max(WRITES_ALLOWED)).delete()
    # Taken before it is counted, so that two workers cannot both have the last turn.
    turn = GitHubWrite.objects.create(credential=credential, at=now)
    try:
        require_room_to_write(credential, taken=1)
    except MachineFault:
        turn.delete()
        raise
