"""What a test needs from the machine."""

import os
import shutil
import socket
import tomllib
from pathlib import Path

import pytest

from tests.support.tiers import only_in_slow_tests

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PYPROJECT["tool"]["importlinter"]["root_packages"]
SHARED_DATA = ROOT.parent / "shared" / "data"


def unavailable(reason):
    """Skip for want of a server, browser or engine. In CI that is a failure."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def shared_data(name):
    """Other people's files, which a plain clone does not have."""
    if not (SHARED_DATA / name).exists():
        pytest.skip(f"../shared/data/{name} is not here; the project's own fixtures cover this")
    return SHARED_DATA / name


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def program(name):
    """Return the path of a program that only `./dev test --all` installs."""
    only_in_slow_tests(name)
    return shutil.which(name) or unavailable(
        f"{name} is missing; ./dev test --all installs it, given micromamba and root"
    )
