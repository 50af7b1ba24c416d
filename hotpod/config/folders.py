"""Where a site keeps its data, and where this installation keeps its templates and examples."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parents[1]
# A wheel has them inside the hotpod package; a clone has them beside it.
ASSETS = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent
# A site whose data folder holds a file of this name is private, whatever its settings say.
PRIVATE_MARK = "private"


def data_folder(given: Path | None = None) -> Path:
    # A settings file saved on Windows would otherwise name a new folder, and so a new site.
    chosen = str(given or os.environ.get("HOTPOD_DATA", "")).strip() or user_data_path("hotpod")
    return private_folder(Path(chosen).resolve())


def private_folder(folder: Path) -> Path:
    """Make a folder that only its owner can read. One that holds files keeps its mode."""
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):
        folder.chmod(0o700)
    return folder


def private_file(path: Path) -> Path:
    if not path.exists():
        path.touch(mode=0o600)
    return path


def stored_secret(path: Path) -> str:
    """Return a file's secret, first making 32 random bytes in hex. Racing processes agree."""
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as new, suppress(FileExistsError):
            new.write(secrets.token_hex(32))
            new.flush()
            os.fsync(new.fileno())
            path.hardlink_to(new.name)
    return path.read_text().strip()
