import json
import os
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from hotpod.config.processes import HOTPOD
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


@pytest.fixture
def checkout(project, tmp_path):  # noqa: F811
    made = project({"sums.py": ADD, "test_add.py": unit_test("add", "sums.add(1, 2) == 3")})
    return Checkout(made.repo.path, tmp_path / "races")
