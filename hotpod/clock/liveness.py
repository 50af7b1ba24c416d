"""The file whose age a supervisor watches, since a clock or a worker has no port to probe."""

from pathlib import Path

from django.conf import settings


def mark_alive(**_: object) -> None:
    if settings.ALIVE_FILE:
        Path(settings.ALIVE_FILE).touch()
