"""The home folder's layout, its private files, and the saved logins."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

from launchpad.documents import Document


class Logins(Document):
    default: str = ""
    keys: dict[str, str] = {}  # By site, so that a key is never sent to another.


def home() -> Path:
    return Path(os.environ.get("LAUNCHPAD_HOME") or user_data_path("launchpad")).resolve()


def save_private(path: Path, content: bytes) -> None:
    """Write a file atomically, readable only by its owner, and flush it to disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with NamedTemporaryFile(dir=path.parent, delete=False) as part:
        part.write(content)
        part.flush()
        os.fsync(part.fileno())
    Path(part.name).replace(path)


def round_folder(site_key: str, pod: str, round: int, agent: str) -> Path:
    """Return the folder of one agent's secrets and receipts for one round."""
    return home() / "rounds" / site_key[:16] / pod / str(round) / agent


def read_logins() -> Logins:
    path = home() / "logins.json"
    return Logins.parse(path.read_bytes(), str(path)) if path.exists() else Logins()


def save_login(url: str, key: str) -> None:
    logins = Logins(default=url, keys=read_logins().keys | {url: key})
    save_private(home() / "logins.json", logins.model_dump_json().encode())
