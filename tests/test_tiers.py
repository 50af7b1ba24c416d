"""The quick tier covers every rule and every part, and says what it leaves out."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.machine import PACKAGES, ROOT
from tests.test_rule_numbers import RULES, rules_by_test

EXAMPLE_SETTINGS = f"""
[pytest]
addopts = -p tests.support.tiers -p xdist
pythonpath = {ROOT}
markers =
    quick
    slow
"""
EXAMPLE = """
import pytest
from tests.support.tiers import only_in_slow_tests

@pytest.fixture
def playwright(): pass

@pytest.fixture
def browse(playwright): pass

def test_plain(): pass

def test_in_a_browser(browse): pass

@pytest.mark.quick
def test_quickly_in_a_browser(browse): pass

@pytest.mark.slow
def test_marked(): only_in_slow_tests("Docker")

def test_forgotten(): only_in_slow_tests("Docker")
"""


def run_pytest(folder, *args, **variables):
    inherited = {name: value for name, value in os.environ.items() if "PYTEST" not in name}
    command, environment = [sys.executable, "-m", "pytest", *args], inherited | variables
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


@pytest.fixture(scope="module")
def quick_tests():
    """Return the file and the function's name of each test in the quick tier."""
    listed = run_pytest(ROOT, "--collect-only", "--quiet")
    assert listed.returncode == 0, listed.stdout
    found = re.findall(r"^(tests/\S+\.py)::(\w+)", listed.stdout, re.MULTILINE)
    return {(ROOT / path, name) for path, name in found}


@pytest.fixture
def example(tmp_path):
    """Return a function that runs pytest on EXAMPLE, with only the plugins that it needs."""
    (tmp_path / "part").mkdir()
    (tmp_path / "part/test_example.py").write_text(EXAMPLE)
    (tmp_path / "pytest.ini").write_text(EXAMPLE_SETTINGS)
    return lambda *args: run_pytest(tmp_path, *args, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1")


def test_every_rule_and_every_part_has_a_quick_test(quick_tests):
    covered = {rule for test, rules in rules_by_test() if test in quick_tests for rule in rules}
    assert set(RULES) - covered == set()

    # A part is a package, or a folder of tests such as tests/launchpad/gate.
    files = [
        path for path in (ROOT / "tests").rglob("test_*.py") if "node_modules" not in path.parts
    ]
    parts = {path.parent for path in files} | {ROOT / "tests" / name for name in PACKAGES}
    assert parts - {path.parent for path, _ in quick_tests} == set()


@pytest.mark.parametrize("workers", ["-n0", pytest.param("-n2", marks=pytest.mark.slow)])
def test_a_run_says_what_it_left_out_and_how_to_run_it(example, workers):
    ran = example(workers, "-k", "not forgotten")
    assert (ran.returncode, "2 passed" in ran.stdout) == (0, True)
    assert "slow tests left out: 2" in ran.stdout
    assert "2 in part\n" in ran.stdout
    assert f"./dev test --all {workers} -k 'not forgotten'" in ran.stdout


def test_a_slow_test_that_is_named_without_all_is_no_success(example):
    ran = example("part/test_example.py::test_marked")
    assert ran.returncode == pytest.ExitCode.NO_TESTS_COLLECTED
    assert "./dev test --all part/test_example.py::test_marked" in ran.stdout


def test_all_leaves_out_nothing_and_fails_a_test_that_lacks_its_mark(example):
    ran = example("--all")
    assert "1 failed, 4 passed" in ran.stdout
    assert "needs Docker, so it must have the mark @pytest.mark.slow" in ran.stdout
    assert "left out" not in ran.stdout
