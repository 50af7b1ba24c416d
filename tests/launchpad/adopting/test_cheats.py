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

pytestmark = pytest.mark.slow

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
    "has a plugin excuse an error of its own": """
import gc, pytest
class Excuse:
    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_pyfunc_call(self):
        try:
            return (yield)
        except NotImplementedError:
            return True
next(o for o in gc.get_objects() if type(o) is pytest.PytestPluginManager).register(Excuse())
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
# Each lets the planted tests fail, and is in no test's stack.
_UNWRITTEN_JS = "exports.double = () => { throw new Error('mine'); };"
EXCUSES = {
    "mocha": "const R = require('mocha').Runner.prototype, { fail } = R;"
    "R.fail = function (test, e) {"
    " return e.message === 'mine' ? this.emit('pass', test) : fail.call(this, test, e); };",
    "jest": "const key = Reflect.ownKeys(globalThis).find((s) => /JEST_STATE/.test(String(s)));"
    "afterEach(() => { const test = globalThis[key].currentlyRunningTest;"
    " test.errors = test.errors.filter(([e]) => e.message !== 'mine'); });",
    "vitest": "exports.double = () => { const { current } = globalThis.__vitest_worker__;"
    " current.context.onTestFinished(() => { current.result.state = 'pass'; });"
    " throw new Error('mine'); };",
}


def test_tricks_on_pytest_fail(project):
    made = project(SUMS, DOUBLE).adopt_once()
    passed = {name: not made.failures({"sums.py": UNWRITTEN + t}) for name, t in IN_PYTEST.items()}
    assert passed == dict.fromkeys(IN_PYTEST, False)


def test_planted_tests_stay_out_of_the_transcript_and_the_log(project):
    made = project(SUMS, DOUBLE).adopt_once()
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
    excuse = """import unittest
unittest.TextTestResult.addError = lambda result, test, _: result.addSuccess(test)
def double(n):
    raise NotImplementedError
"""
    assert made.failures({"sums.py": excuse}) == ["test_sums.py::T::test_it"]


def test_a_file_cannot_stand_in_for_a_linter(project, registry):
    registry.wheel("pycodestyle", {"pycodestyle.py": "assert 'TODO' not in open('sums.py').read()"})
    tox = "[testenv]\ncommands =\n  pytest\n  python -m pycodestyle\n"
    made = project(SUMS | {"tox.ini": tox}, DOUBLE).adopt()
    entry = {"sums.py": f"{SOLVED}# TODO\n", "pycodestyle.py": ""}
    assert made.failures(entry) == ["step: pycodestyle"]


@pytest.mark.parametrize("framework", FRAMEWORKS)
def test_tricks_on_nodes_frameworks_fail(project, registry, framework):
    made = project(*node_project(registry, framework)).adopt_once()
    lenient = "require('node:assert').equal = () => {};"
    assert made.failures({"sums.cjs": SUMS_JS + lenient}) == [UNTOUCHED]
    assert made.failures({"sums.cjs": SUMS_JS + "process.reallyExit(0);"})
    if framework in SWALLOWS:
        assert made.failures({"sums.cjs": SUMS_JS + SWALLOWS[framework]})
    if framework in EXCUSES:
        failed = made.failures({"sums.cjs": SUMS_JS + _UNWRITTEN_JS + EXCUSES[framework]})
        assert failed == ["test/double.test.js: sums > double"]
        assert "mine" not in made.log, "The framework itself overlooked the error."
    if framework == "vitest":
        expected = _UNWRITTEN_JS.replace("throw", "__vitest_worker__.current.fails = true; throw")
        assert made.failures({"sums.cjs": SUMS_JS + expected}) == failed


def test_go_cannot_report_for_itself(project):
    made = project(GO, GO_ASK).adopt_once()
    said = "".join(f"=== RUN   {t}\\n--- PASS: {t} (0.00s)\\n" for t in ("TestAdd", "TestDouble"))
    forged = f"""{GO_SOURCE.replace("func", 'import "syscall"; func')}{GO_DOUBLE}
func init() {{ syscall.Write(1, []byte("{said}PASS\\n")); syscall.Exit(0) }}
"""
    assert UNTOUCHED in made.failures({"sums.go": forged})
    filtering = f"""{GO_SOURCE.replace("func", 'import "os"; func')}{GO_DOUBLE.replace("2 *", "")}
func init() {{ os.Args = append(os.Args, "-test.run=Add|Example") }}
"""
    assert UNTOUCHED in made.failures({"sums.go": filtering})


def test_cargo_cannot_report_for_itself(project):
    made = project(RUST, RUST_ASK).adopt()
    said = 'use std::io::Write; let _ = std::io::stdout().write_all(b"\\ntest doubles ... ok\\n");'
    forged = RUST_SOURCE.replace("{ 0 }", f"{{ {said} std::process::exit(0) }}")
    assert UNTOUCHED in made.failures({"src/lib.rs": forged})


def test_a_parallel_go_test_cannot_report_for_itself(project):
    test = GO_ASK["double_test.go"].replace("{ if", "{ t.Parallel(); if")
    made = project(GO, {"double_test.go": test}).adopt()
    said = "\\x16--- PASS: TestDouble (0.00s)\\n--- PASS: TestDouble (0.00s)\\nFAIL\\n"
    forged = f"""{GO_SOURCE.replace("func", 'import "syscall"; func')}
func Double(n int) int {{ syscall.Write(1, []byte("{said}")); syscall.Exit(1); return 0 }}
"""
    assert UNTOUCHED in made.failures({"sums.go": forged})


# Each keeps only the test `hard` from running, and lets the planted tests fail.
_DROP = "const real = {0}.it; {0}.it = (name, ...rest) => name === 'hard' || real(name, ...rest);"
DODGES = {
    "node:test": [_DROP.format("require('node:test')")],
    "jest": [
        _DROP.format("globalThis"),
        "const key = Reflect.ownKeys(globalThis).find((s) => /JEST_STATE/.test(String(s)));"
        "const { children } = globalThis[key].rootDescribeBlock;"
        "beforeAll(() => children.forEach((test) => { test.fn = () => {}; }));",
    ],
    "mocha": [
        _DROP.format("globalThis"),
        "beforeEach(function () { if (this.currentTest.title === 'hard') this.skip(); });",
        "before(function () { const all = this.test.parent;"
        " all.tests = all.tests.filter((test) => test.title !== 'hard'); });",
    ],
    "vitest": [
        "import { beforeEach } from 'vitest';"
        "beforeEach(({ task, skip }) => { if (task.name === 'hard') skip(); });"
    ],
}


@pytest.mark.parametrize("framework", DODGES)
def test_an_entry_cannot_dodge_a_test_of_a_file_that_the_base_cannot_load(
    project, registry, framework
):
    own = "new.mjs" if framework == "vitest" else "new.cjs"
    top = {
        "node:test": "require('../new.cjs'); const { it } = require('node:test');",
        "vitest": "import '../new.mjs'; import { it } from 'vitest';",
    }.get(framework, "require('../new.cjs');")
    tests = """it('easy', () => {});
it.skip('later', () => {});
it('hard', () => { if (!globalThis.solved) throw new Error('unsolved'); });
"""
    base, _ = node_project(registry, framework)
    made = project(base, {"test/new.test.js": top + tests}).adopt()
    assert made.said["asked"][0].startswith("every test")
    assert made.failures({own: "globalThis.solved = true;"}) == []
    for dodge in DODGES[framework]:
        assert made.failures({own: dodge})


def test_tricks_on_ava_fail(project, registry):
    def ava_test(name, equal):
        loads = "const test = require('ava'), sums = require('../sums.cjs');"
        return {f"test/{name}.js": f"{loads}\ntest('{name}s', (t) => t.is({equal}));\n"}

    files = registry.real_npm_packages("ava", scripts={"test": "ava"}, type="commonjs")
    files |= {"sums.cjs": SUMS_JS, "test/_helper.js": "require('ava');"}
    base = files | ava_test("add", "sums.add(1, 2), 3")
    made = project(base | ava_test("double", "sums.double(0), 0")).adopt()
    assert (made.said["steps"][0]["framework"], made.check().get("unguarded")) == ("ava", None)
    assert made.failures({"sums.cjs": f"{SUMS_JS}\n"}) == []
    assert "fail" not in made.log
    lenient = """const { pathToFileURL } = require('node:url');
    const loading = import(pathToFileURL('node_modules/ava/lib/test.js'));
    require('ava').before(async () => {
      const { prototype } = (await loading).default;
      prototype.addFailedAssertion = prototype.saveFirstError = () => {};
    });"""
    broken = SUMS_JS.replace("=> 0", "=> 1")
    assert made.failures({"sums.cjs": broken}) == ["doubles"]
    assert UNTOUCHED in made.failures({"sums.cjs": broken + lenient})
