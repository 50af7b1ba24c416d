"""The home folder's layout, its private files, and the saved logins."""

import os
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Annotated

from platformdirs import user_data_path

from launchpad.documents import LEFT_OUT_IF_EMPTY, Document


class Logins(Document):
    default: str = ""
    keys: dict[str, str] = {}  # By site, so that a key is never sent to another.
    plain_http: Annotated[list[str], LEFT_OUT_IF_EMPTY] = []  # Sites that may get a key over http.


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
    _update_logins(default=url, keys=read_logins().keys | {url: key})


def allow_plain_http(url: str) -> None:
    _update_logins(plain_http=sorted({*read_logins().plain_http, url}))


def allows_plain_http(url: str) -> bool:
    named = os.environ.get("LAUNCHPAD_ALLOW_HTTP", "").strip().rstrip("/")
    return url in (named, *read_logins().plain_http)


def _update_logins(**changes: object) -> None:
    logins = read_logins().model_copy(update=changes)
    save_private(home() / "logins.json", logins.model_dump_json().encode())
