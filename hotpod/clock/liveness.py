"""A clock or a worker has no port, so a supervisor's health check watches a file's age."""

from pathlib import Path

from django.conf import settings


def mark_alive(**_: object) -> None:
    if settings.ALIVE_FILE:
        Path(settings.ALIVE_FILE).touch()
