"""The data folder of the races' site, which never is a real site's."""

import os
from pathlib import Path

from platformdirs import user_data_path

from hotpod.config.embedded import SITE_VARIABLES, own_folder
from hotpod.config.folders import PRIVATE_MARK

RACES = "races"


def prepare_folder(given: Path | None) -> Path:
    """Make the folder, and keep this process from any site that the environment names."""
    folder = own_folder((given or user_data_path("hotpod-races")).resolve(), RACES, "the race")
    (folder / RACES).mkdir(exist_ok=True)
    (folder / PRIVATE_MARK).touch()
    for name in [name for name in os.environ if name.startswith(SITE_VARIABLES)]:
        del os.environ[name]
    return folder
