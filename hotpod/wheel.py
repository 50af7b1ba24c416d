"""A wheel of launchpad/ alone, for agents and Actions to install by its hash, without Django."""

import hashlib
import io
import re
from base64 import urlsafe_b64encode
from functools import cache
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest

import launchpad
from launchpad.canonical import sha256

NEEDS = {
    *("cryptography", "docker", "httpx", "markdown-it-py", "packaging", "pip", "platformdirs"),
    *("py-arkworks-bls12381", "pydantic", "pyyaml", "rfc8785", "rich", "tomlkit", "typer"),
    "kingfisher-secret-scanner",
}
VERSION = metadata.version("hotpod")
FILE_NAME = f"hotpod_launchpad-{VERSION}-py3-none-any.whl"
INSTALLED = "~/.launchpad-cli/bin/launchpad"  # Where `install_line` puts the command.


def wheel_url() -> str:
    digest, content = _built()
    # Kept for good, because pods' workflows go on naming it after the site is upgraded.
    if not default_storage.exists(f"wheels/{digest}"):
        default_storage.save(f"wheels/{digest}", ContentFile(content))
    return f"{settings.SITE_URL}/wheels/{digest}/{FILE_NAME}#sha256={digest}"


def install_line() -> str:
    """Return the line that installs the command in a venv, as many systems require."""
    return (
        "python3 -m venv --clear ~/.launchpad-cli && "
        f'~/.launchpad-cli/bin/pip install --quiet --prefer-binary "{wheel_url()}"'
    )


def download_wheel(request: HttpRequest, digest: str, name: str) -> FileResponse:
    if not default_storage.exists(f"wheels/{digest}"):
        raise Http404
    return FileResponse(default_storage.open(f"wheels/{digest}"), as_attachment=True, filename=name)


@cache
def _built() -> tuple[str, bytes]:
    """Return the wheel's hash and content. The same sources give the same bytes."""
    package, info = Path(launchpad.__file__).parent, f"hotpod_launchpad-{VERSION}.dist-info"
    paths = [
        path
        for path in sorted(package.rglob("*"))
        if path.is_file() and "__pycache__" not in path.parts
    ]
    files = {path.relative_to(package.parent).as_posix(): path.read_bytes() for path in paths}
    needs = [
        need for need in metadata.requires("hotpod") or [] if re.split(r"[^\w-]", need)[0] in NEEDS
    ]
    headers = [
        "Metadata-Version: 2.1",
        "Name: hotpod-launchpad",
        f"Version: {VERSION}",
        "Requires-Python: >=3.11",
    ]
    files |= {
        f"{info}/METADATA": "\n".join(
            [*headers, *(f"Requires-Dist: {need}" for need in needs), ""]
        ).encode(),
        f"{info}/WHEEL": b"Wheel-Version: 1.0\nGenerator: hotpod\n"
        b"Root-Is-Purelib: true\nTag: py3-none-any\n",
        f"{info}/entry_points.txt": b"[console_scripts]\nlaunchpad = launchpad.cli.main:main\n",
    }
    files[f"{info}/RECORD"] = "\n".join(
        [*map(_record_line, files.items()), f"{info}/RECORD,,", ""]
    ).encode()
    with ZipFile(archive := io.BytesIO(), "w") as wheel:
        for name, content in files.items():
            member = ZipInfo(name)
            member.external_attr = 0o100644 << 16
            wheel.writestr(member, content, ZIP_DEFLATED)
    return sha256(archive.getvalue()), archive.getvalue()


def _record_line(file: tuple[str, bytes]) -> str:
    name, content = file
    digest = urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}"
