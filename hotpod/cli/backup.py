"""The commands `hotpod backup` and `hotpod restore`."""

import os
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated
from zipfile import BadZipFile, ZipFile

import typer
from django.conf import settings

from hotpod.backup.manifest import Manifest, read_manifest
from hotpod.cli.startup import DataOption, load_django, load_site
from hotpod.config.environment import read_environment
from hotpod.config.folders import data_folder, private_file
from launchpad.errors import Invalid, Refusal, WrongUsage
from launchpad.home.files import save_private


def backup(file: Annotated[Path, typer.Argument(dir_okay=False)], data: DataOption = None) -> None:
    """The file holds the site's keys, so keep it as secret as they are."""
    if not (file.parent.is_dir() and os.access(file.parent, os.W_OK)):
        raise WrongUsage(
            "no_folder",
            f"{file.parent.resolve()} is not a folder that you may write in.",
            remedy="Make it, or name another.",
        )
    load_django(data)  # Without migrating, so that a backup can come before an upgrade.
    from hotpod.backup.writing import write_backup
    from ledger.identity import establish_identity, site_exists

    if not site_exists():
        raise WrongUsage(
            "no_site",
            f"There is no site to back up in {settings.DATA_DIR}.",
            remedy="Give the --data folder and the settings that `hotpod serve` has.",
        )
    establish_identity()
    # An earlier backup of that name is kept until this one is complete.
    with TemporaryDirectory(dir=file.parent, prefix=".backup-") as folder:
        part = private_file(Path(folder, file.name))
        with part.open("wb") as target:
            write_backup(target)
            os.fsync(target.fileno())
        part.replace(file)
    print(f"Wrote {file}. It holds the site's keys.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)], data: DataOption = None
) -> None:
    """Stop the old site first. The time since the backup is given back to rounds in progress."""
    try:
        with ZipFile(file) as archive:
            if damaged := archive.testzip():
                raise BadZipFile(f"{damaged} does not match its checksum.")
            manifest = read_manifest(archive)
            _install_secrets(manifest, data_folder(data))
            load_django(data)
            from hotpod.backup.restoring import restore_backup

            restore_backup(archive, manifest)
    except (BadZipFile, KeyError, zlib.error) as error:
        raise Invalid(
            "bad_backup",
            f"{file} is damaged, or is not a backup: {error}",
            remedy="No row was restored. Use a file that `hotpod backup` wrote.",
        ) from None
    load_site(data, upgrade=True)
    print(f"Restored the site of {manifest.made_at}. Its data is in {settings.DATA_DIR}")
    if manifest.private:
        print("It is private. Set HOTPOD_PRIVATE=true for any process with another data folder.")


def _install_secrets(manifest: Manifest, folder: Path) -> None:
    own, key_file = manifest.secrets["signing.key"], folder / "signing.key"
    in_folder = key_file.read_text().strip() if key_file.exists() else ""
    if {in_folder, read_environment().HOTPOD_SIGNING_KEY} - {"", own}:
        raise Refusal(
            "wrong_signing_key",
            f"{folder}, or HOTPOD_SIGNING_KEY, has the key of another site.",
            remedy="Give a new --data folder. If the variable is set, it must be the backup's key.",
        )
    for name, secret in manifest.secrets.items():
        if not (folder / name).exists():
            save_private(folder / name, secret.encode())
