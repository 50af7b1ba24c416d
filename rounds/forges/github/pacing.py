"""Keeps within GitHub's rate limits. The state is in the database, so workers share it."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from launchpad.errors import MachineFault
from rounds.models import GitHubPause, GitHubWrite

WRITES_ALLOWED = {timedelta(minutes=1): 80, timedelta(hours=1): 500}
FIRST_PAUSE, LONGEST_PAUSE = timedelta(minutes=1), timedelta(minutes=32)
SAME_BLOCK = timedelta(minutes=15)  # A limit that is met this soon after a pause has not ended.


def rate_limited() -> MachineFault:
    return MachineFault(
        "github_rate_limit", "GitHub's rate limit is reached.", remedy="Try again later."
    )


def require_not_paused(credential: str) -> None:
    if GitHubPause.objects.filter(credential=credential, until__gt=timezone.now()).exists():
        raise rate_limited()


def pause(credential: str, headers: Mapping[str, str]) -> None:
    """Pause a credential for as long as GitHub's headers ask, or else twice as long as before."""
    now = timezone.now()
    last = GitHubPause.objects.filter(credential=credential, until__gt=now - SAME_BLOCK).first()
    if last and last.until > now:  # Another worker met the same limit.
        length = last.length
    else:
        length = min(2 * last.length, LONGEST_PAUSE) if last else FIRST_PAUSE
    until = now + length
    if "retry-after" in headers:
        until = now + timedelta(seconds=int(headers["retry-after"]))
    elif headers.get("x-ratelimit-remaining") == "0":
        until = datetime.fromtimestamp(int(headers["x-ratelimit-reset"]), UTC)
    values = {"until": until, "length": length}
    GitHubPause.objects.update_or_create(credential=credential, defaults=values)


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
