"""The data folder of the races' site, which never is a real site's."""

import os
from pathlib import Path

from platformdirs import user_data_path

from hotpod.config.folders import PRIVATE_MARK, private_folder
from launchpad.errors import WrongUsage

SITE_VARIABLES = ("HOTPOD_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "DJANGO_")
RACES = "races"


def prepare_folder(given: Path | None) -> Path:
    """Make the folder, and keep this process from any site that the environment names."""
    folder = (given or user_data_path("hotpod-races")).resolve()
    if (folder / "signing.key").exists() and not (folder / RACES).is_dir():
        raise WrongUsage(
            "real_site", f"{folder} holds another site.", remedy="Give the race another --data."
        )
    (private_folder(folder) / RACES).mkdir(exist_ok=True)
    (folder / PRIVATE_MARK).touch()
    for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
        del os.environ[name]
    return folder
