import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from hotpod.config.processes import HOTPOD, PYTHON
from hotpod.demo.site import neutral_environment
from tests.launchpad.adopting.conftest import project  # noqa: F401
from tests.launchpad.auto_judge.conftest import model  # noqa: F401
from tests.launchpad.gate.pods import local, own_machine, registry  # noqa: F401

ADD = "def add(a, b):\n    return a + b\n"


def unit_test(name, claim):
    case = "import unittest, sums\nclass T(unittest.TestCase):\n"
    return f"{case}    def test_{name}(self):\n        self.assertTrue({claim})\n"


@dataclass
class Checkout:
    path: Path
    data: Path

    @contextmanager
    def start(self, *args, **variables):
        process = subprocess.Popen(
            [*HOTPOD, *args, f"--data={self.data}"],
            cwd=self.path,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        with process:
            try:
                yield process
            finally:
                process.terminate()

    def run(self, *args, code=0, **variables):
        with self.start(*args, **variables) as process:
            out, errors = process.communicate()
        assert process.returncode == code, out + errors
        return json.loads(out) if "--json" in args else out + errors


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Migrating takes seconds, so most races start from a copy of this."""
    data = tmp_path_factory.mktemp("migrated")
    environment = neutral_environment() | {"HOTPOD_DATA": str(data)}
    migrate = [*PYTHON, "django", "migrate", "--settings=hotpod.settings", "--skip-checks"]
    subprocess.run(migrate, env=environment, check=True)
    return data / "hotpod.sqlite3"


@pytest.fixture
def first_checkout(project, tmp_path):  # noqa: F811
    """One on a machine that has no data folder yet."""
    made = project({"sums.py": ADD, "test_add.py": unit_test("add", "sums.add(1, 2) == 3")})
    return Checkout(made.repo.path, tmp_path / "races")


@pytest.fixture
def checkout(first_checkout, empty_database):
    first_checkout.data.mkdir()
    shutil.copy(empty_database, first_checkout.data)
    return first_checkout
