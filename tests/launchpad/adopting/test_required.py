"""Which tests a round requires."""

import json

import pytest

from launchpad.gate.trial import try_checks
from launchpad.starters import learning
from tests.launchpad.adopting.projects import ADDS, DOUBLE, DOUBLES, SOLVED, SUMS, UNWRITTEN
from tests.support.git import git

pytestmark = pytest.mark.slow

SOLUTION = {"sums.py": SOLVED}
NEGATE = {
    "tests/test_negate.py": "from sums import negate\ndef test_it():\n    assert negate(1) < 0\n"
}
NEGATES = {"sums.py": SOLVED + "def negate(n):\n    return -n\n"}


def test_old_failures_and_flaky_tests_are_left_out_and_listed(project, monkeypatch):
    monkeypatch.setattr(learning, "MOST_RUNS", 4)
    monkeypatch.setattr(learning, "SECONDS_FOR_RUNS", 600)
    # Each passes or fails by chance. All 30 look steady once in 8 ** 30 times.
    odd = """
import os, pytest
def test_service(): open("/run/none")
@pytest.mark.parametrize("n", range(30))
def test_coin(n): assert os.urandom(1) < b"\\x80"
"""
    made = project(SUMS | {"tests/test_odd.py": odd}, DOUBLE).adopt()
    assert made.said["left_out"]["tests/test_odd.py::test_service"] == "fails on the base"
    assert "is flaky" in made.said["left_out"].values()
    assert made.check()["leftOut"] == made.said["left_out"]


def test_since_reaches_tests_that_earlier_commits_added(project):
    made = project(SUMS, DOUBLE, {"README.md": "Sums"})
    assert made.init("--json").json["left_out"] == {DOUBLES: "fails on the base"}
    git(made.repo.path, "clean", "-fd")
    assert made.adopt("--since", "HEAD~2").said["asked"] == [DOUBLES]


def test_an_old_test_that_fails_now_is_asked_for_only_if_it_or_its_data_changed(project):
    test = "import sums\ndef test_it():\n    assert sums.add(1, 2) == int(open('tests/3').read())\n"
    base = SUMS | {"tests/test_data.py": test, "tests/3": "3"}
    assert project(base, {"tests/3": "4"}).adopt().said["asked"] == ["tests/test_data.py::test_it"]
    broken = {"sums.py": UNWRITTEN.replace("a + b", "0")} | DOUBLE
    assert project(base, broken).adopt().said["asked"] == [DOUBLES]


def test_a_reference_says_which_tests_are_required(project):
    made = project(SUMS | DOUBLE | NEGATE | {"tests/test_no.py": "def test_it(): assert False"})
    git(made.repo.path, "switch", "--create", "solved")
    made.enter(NEGATES)
    git(made.repo.path, "switch", "main")
    made.adopt("--reference", "solved")
    assert made.said["asked"] == [DOUBLES, "tests/test_negate.py::test_it"]
    assert list(made.said["left_out"]) == ["tests/test_no.py::test_it"]
    checked = made.launchpad("pod", "check", made.repo.path, "--json")
    assert checked.json["problems"] == []
    assert made.failures(SOLUTION) == ["tests/test_negate.py::test_it"]
    assert made.failures(NEGATES) == []


def test_each_round_keeps_its_own_tests_and_the_creators_edits(project):
    made = project(
        SUMS | {"pytest.ini": "[pytest]\naddopts = -x --doctest-modules"}, DOUBLE
    ).adopt()
    edited = made.check() | {"timeoutSeconds": 99, "leftOut": {ADDS: "is ours to leave out"}}
    made.enter(SOLUTION | {".launchpad/checks/round-1/check.json": json.dumps(edited)})
    assert made.init("--round", 2, "--json").json["code"] == "no_new_tests"

    skipped = "import pytest\n@pytest.mark.skip\ndef test_later(): pass\n"
    made.enter({path: text + skipped for path, text in NEGATE.items()})
    assert made.adopt("--round", 2).said["tests"] == ["every test in tests/test_negate.py"]
    assert made.check(2)["timeoutSeconds"] == 99
    own_doctest = {"sums.py": '""">>> 1\n2\n"""\n' + NEGATES["sums.py"]}
    assert made.failures(own_doctest, round=2) == []
    forgetful = {"sums.py": NEGATES["sums.py"].replace("a + b", "0").replace("2 * n", "0")}
    assert made.failures(forgetful, round=2) == [DOUBLES]


def test_a_doctest_may_move_to_another_file_with_its_function(project):
    add = 'def add(a, b):\n    """\n    >>> add(1, 2)\n    3\n    """\n    return a + b\n'
    base = SUMS | {"sums.py": add, "pytest.ini": "[pytest]\naddopts = --doctest-modules"}
    made = project(base).adopt()
    moved = {"sums.py": "from ops import add\n", "ops.py": add}
    assert made.failures(moved) == []
    assert made.failures(moved | {"ops.py": add.replace("3", "4")}) == ["sums.py::sums.add"]
    assert made.failures(moved | {"ops.py": add.replace(">>>", "")}) == ["wrong_tests"]
    assert "sums.py::sums.add" in made.failures(moved | {"sums.py": "import missing\n"})


def test_a_winners_test_that_fails_a_step_cannot_make_the_next_round_unpassable(project):
    steps = ["--test", "python -m pytest", "--test", lint := "! grep -r TODO tests --include=*.py"]
    made = project(SUMS, DOUBLE).adopt(*steps)
    made.enter(SOLUTION | {"tests/test_more.py": "def test_it(): pass  # TODO"})
    second = made.check() | {"tests": ["tests/test_more.py::test_it"]}
    made.enter({".launchpad/checks/round-2/check.json": json.dumps(second)})
    (problem,) = try_checks(made.repo, base="HEAD", round=2, runner=made.runner).problems
    assert f"step: {lint}" in problem

    made.enter(NEGATE | {".launchpad/checks/round-2/check.json": None})
    assert made.adopt("--round", 2).said["left_out"] == {f"step: {lint}": "fails on the base"}
    assert made.failures(NEGATES, round=2) == []


def test_a_suite_that_tests_another_copy_is_refused(project, registry):
    registry.wheel("published", {"published.py": UNWRITTEN})
    test = SUMS["tests/test_add.py"].replace("import sums", "import published as sums")
    made = project(SUMS | {"tests/test_add.py": test, "requirements.txt": "published"})
    assert made.init("--json").json["code"] == "tests_other_code"


def test_a_suite_that_never_loaded_writes_nothing_and_says_why(project):
    made = project(SUMS | {"tests/test_add.py": "import undeclared"}, {"README.md": "Sums"})
    ended = made.init()
    assert (ended.code, "No module named 'undeclared'" in ended.err) == (1, True)
    assert made.repo.uncommitted() == []
