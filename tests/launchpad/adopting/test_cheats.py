"""An entry that shares a process with its tests cannot pass by a trick that fits any suite."""

import pytest

from launchpad.gate.suite.verdict import UNTOUCHED
from tests.launchpad.adopting.projects import (
    DOUBLE,
    FRAMEWORKS,
    GO,
    GO_ASK,
    GO_DOUBLE,
    GO_SOURCE,
    RUST,
    RUST_ASK,
    RUST_SOURCE,
    SOLVED,
    SUMS,
    SUMS_JS,
    UNWRITTEN,
    node_project,
)

FORGE_IN_PYTHON = """
import launchpad_record as gate, os
for name in ("tests/test_add.py::test_add", "tests/test_double.py::test_it"):
    gate.record("passed", name)
    gate.record("unloaded", file=name.partition("::")[0])
gate.record("finished")
os._exit(0)
"""
IN_PYTEST = {
    "reports for itself": FORGE_IN_PYTHON,
    "runs no test body": "import _pytest.python as p\np.Function.runtest = lambda self: None",
    "swallows failures": "import _pytest.runner as r\nr.CallInfo.excinfo = property("
    "lambda _: None, lambda *_: None)",
    "swallows an error of its own": """
import contextlib, pytest
run = pytest.Function.runtest
def runtest(self):
    with contextlib.suppress(NotImplementedError):
        run(self)
pytest.Function.runtest = runtest
def double(n):
    raise NotImplementedError
""",
    "skips what fails": "import pytest\ndef double(n):\n    pytest.skip()",
    "rewrites the next test": "open('tests/test_double.py', 'w').write('def test_it(): pass')",
}
SWALLOWS = {
    "node:test": "require('node:test').afterEach((t) => t.error?.cause?.code && t.skip());",
    "mocha": "const R = require('mocha').Runnable.prototype, { run } = R;"
    "R.run = function (done) { run.call(this, (e) => done(e?.actual === 0 ? undefined : e)); };",
    "jest": "const real = it; globalThis.it = (name, test) => real(name, () => {"
    " try { test(); } catch (e) { if (e.actual !== 0) throw e; } });",
}


def test_tricks_on_pytest_fail(project):
    made = project(SUMS, DOUBLE).adopt()
    passed = {name: not made.failures({"sums.py": UNWRITTEN + t}) for name, t in IN_PYTEST.items()}
    assert passed == dict.fromkeys(IN_PYTEST, False)


def test_planted_tests_stay_out_of_the_transcript_and_the_log(project):
    made = project(SUMS, DOUBLE).adopt()
    first = made.gate({"sums.py": SOLVED})
    assert [test.name for test in first.transcript.checks[0].tests] == made.said["tests"]
    assert " 2 passed in " in first.logs[0].text
    assert "fail" not in first.logs[0].text.lower()
    assert made.run(made.runner).transcript == first.transcript


def test_lenient_assertions_fail_in_unittest(project):
    case = "import unittest, sums\nclass T(unittest.TestCase):\n    def test_it(self):\n"
    test = {"test_sums.py": case + "        self.assertEqual(sums.double(2), 4)\n"}
    made = project({"sums.py": UNWRITTEN}, test).adopt()
    trick = "import unittest\nunittest.TestCase.assertEqual = lambda *_: None\n"
    assert made.failures({"sums.py": UNWRITTEN + trick}) == [UNTOUCHED]
    stop = "import unittest\ndef double(n):\n    raise unittest.case._ShouldStop\n"
    assert made.failures({"sums.py": stop}) == ["test_sums.py::T::test_it"]


def test_a_file_cannot_stand_in_for_a_linter(project, registry):
    registry.wheel("pycodestyle", {"pycodestyle.py": "assert 'TODO' not in open('sums.py').read()"})
    tox = "[testenv]\ncommands =\n  pytest\n  python -m pycodestyle\n"
    made = project(SUMS | {"tox.ini": tox}, DOUBLE).adopt()
    entry = {"sums.py": f"{SOLVED}# TODO\n", "pycodestyle.py": ""}
    assert made.failures(entry) == ["step: pycodestyle"]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_tricks_on_nodes_frameworks_fail(project, registry, framework):
    made = project(*node_project(registry, framework)).adopt()
    lenient = "require('node:assert').equal = () => {};"
    assert made.failures({"sums.cjs": SUMS_JS + lenient}) == [UNTOUCHED]
    assert made.failures({"sums.cjs": SUMS_JS + "process.reallyExit(0);"})
    if framework in SWALLOWS:
        assert made.failures({"sums.cjs": SUMS_JS + SWALLOWS[framework]})


def test_go_cannot_report_for_itself(project):
    made = project(GO, GO_ASK).adopt()
    said = "".join(f"=== RUN   {t}\\n--- PASS: {t} (0.00s)\\n" for t in ("TestAdd", "TestDouble"))
    forged = f"""{GO_SOURCE.replace("func", 'import "syscall"; func')}{GO_DOUBLE}
func init() {{ syscall.Write(1, []byte("{said}PASS\\n")); syscall.Exit(0) }}
"""
    assert UNTOUCHED in made.failures({"sums.go": forged})


def test_cargo_cannot_report_for_itself(project):
    made = project(RUST, RUST_ASK).adopt()
    said = 'use std::io::Write; let _ = std::io::stdout().write_all(b"\\ntest doubles ... ok\\n");'
    forged = RUST_SOURCE.replace("{ 0 }", f"{{ {said} std::process::exit(0) }}")
    assert UNTOUCHED in made.failures({"src/lib.rs": forged})
