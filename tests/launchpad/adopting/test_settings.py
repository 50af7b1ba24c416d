"""An entry's manifest gets the base's test settings, and keeps the rest of its changes."""

import tomllib

import pytest

from launchpad.gate.environments.project import Project
from launchpad.gate.protection import base_settings
from tests.support.git import commit, make_repo

PYTHON = '[project]\nname = "sums"\n{}\n[tool.pytest.ini_options]\naddopts = "{}"\n'
CARGO = '[package]\nname = "sums"\n\n[dependencies]\n{}\n[lib]\ndoctest = {}\n'


@pytest.mark.parametrize(
    ("name", "form", "added", "was", "now"),
    [
        ("pyproject.toml", PYTHON, 'scripts = { sums = "sums:main" }', "-q", "-k easy"),
        ("Cargo.toml", CARGO, 'ops = "1"', "true", "false"),
    ],
)
def test_only_the_test_settings_are_put_back(tmp_path, name, form, added, was, now):
    repo = make_repo(tmp_path / "project", {name: form.format("", was)})
    base = Project(repo, repo.resolve("HEAD"))
    commit(repo.path, {name: form.format(added, now)})
    restored = base_settings(base, Project(repo, repo.resolve("HEAD")))
    assert tomllib.loads(restored[name].decode()) == tomllib.loads(form.format(added, was))
