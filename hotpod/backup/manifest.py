"""What a backup says about itself. It is read before Django is loaded, since it holds the keys."""

from typing import Annotated, Literal
from zipfile import ZipFile

from launchpad.documents import LEFT_OUT_IF_EMPTY, Document

MANIFEST = "manifest.json"
ROWS = "rows/"
FILES = "files/"


class Manifest(Document):
    protocol: Literal["hotpod-backup/1"] = "hotpod-backup/1"
    made_at: str
    migrations: list[tuple[str, str]]  # The last of each app: the shape that the rows have.
    secrets: dict[Literal["signing.key", "secret.key", "github-app.json"], str]
    # A version that has no private sites refuses a backup with this key.
    private: Annotated[bool, LEFT_OUT_IF_EMPTY] = False


def read_manifest(archive: ZipFile) -> Manifest:
    return Manifest.parse(archive.read(MANIFEST), f"{MANIFEST} in {archive.filename}")
