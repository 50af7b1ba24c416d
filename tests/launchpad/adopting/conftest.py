import os

import pytest

from launchpad.starters import learning
from tests.launchpad.adopting.projects import Project
from tests.launchpad.gate.pods import (  # noqa: F401
    container,
    local,
    own_machine,
    registry,
    runner,
)
from tests.launchpad.gate.registry import HATCHLING, PYTEST


@pytest.fixture
def project(request, launchpad, registry, monkeypatch, tmp_path, tmp_path_factory):  # noqa: F811
    """Makes repositories. Their environments are cached for the whole test run."""
    used = request.getfixturevalue("runner" if "runner" in request.fixturenames else "local")
    monkeypatch.setattr(learning, "MOST_RUNS", 2)
    registry.real_python("uv", *PYTEST, *HATCHLING)
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    (shared / "layers").mkdir(exist_ok=True)
    (tmp_path / "launchpad-home").mkdir(exist_ok=True)
    (tmp_path / "launchpad-home/dependencies").symlink_to(shared / "layers")
    return lambda *commits: Project(
        tmp_path_factory.mktemp("project"), commits, launchpad, used, shared
    )
