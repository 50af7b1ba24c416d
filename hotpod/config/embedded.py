"""Keeps the demo's site and the races' site apart from a real one on the same machine."""

from pathlib import Path

from hotpod.config.folders import private_folder
from launchpad.errors import WrongUsage

# How the names of a real site's settings start.
SITE_VARIABLES = ("HOTPOD_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_")


def own_folder(folder: Path, mark: str, user: str) -> Path:
    """Make the data folder. Refuse one that holds a site but not `mark`, which `user` leaves."""
    if (folder / "signing.key").exists() and not (folder / mark).exists():
        raise WrongUsage(
            "real_site", f"{folder} holds a real site.", remedy=f"Give {user} another --data."
        )
    return private_folder(folder)
