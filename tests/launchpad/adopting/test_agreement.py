"""The gate agrees with the project's own command, although planted tests hide its exit code."""

import pytest

from tests.launchpad.adopting.projects import (
    GO,
    GO_SOURCE,
    RUST,
    RUST_SOURCE,
    SUMS,
    SUMS_JS,
    node_project,
)

pytestmark = pytest.mark.slow

TEST_MAIN = """package sums

import ("os"; "testing")

func TestMain(m *testing.M) {
	code := m.Run()
	if code == 0 && Add(9, 9) != 18 { code = 1 }
	os.Exit(code)
}
"""
# It has no TestMain. A second run would fail, and so hide the other package's failure.
RUNS_ONCE = """package once

import ("os"; "testing")

func TestOnce(t *testing.T) { if os.Mkdir("/tmp/once", 0o700) != nil { t.Fail() } }
"""
SEES_ITSELF = """import unittest
class TestPlain:
    def test_bound(self, request):
        assert request.node.obj.__self__ is self
class Case(unittest.TestCase):
    def test_bound(self):
        assert self.test_bound.__self__ is self
"""


def test_a_watched_python_method_stays_bound(project):
    made = project(SUMS | {"tests/test_own.py": SEES_ITSELF}).adopt()
    assert (len(made.said["tests"]), made.check().get("leftOut")) == (4, None)


def test_jest_does_not_transform_the_gates_own_files(project, registry):
    base, _ = node_project(registry, "jest")
    # As Babel's runtime helpers do, this adds an import that only the project's files can resolve.
    base["jest.transform.js"] = """exports.process = (code) =>
        ({ code: `require.resolve('jest/package.json');${code}` });"""
    base["jest.config.js"] = "exports.transform = { 'js$': './jest.transform.js' };"
    assert "test/add.test.js: sums > add" in project(base).adopt().said["tests"]


def test_go(project):
    command = {"cmd/main.go": "package main\n\nfunc main() {}\n"}
    command["once/once_test.go"] = RUNS_ONCE
    made = project(GO | command | {"main_test.go": TEST_MAIN}).adopt()
    assert made.failures({"cmd/main.go": "package main\n\nfunc main() { x }\n"}) == [
        "step: go test"
    ]
    leaks = GO_SOURCE.replace("return", "if a == 9 { return 0 }; return")
    assert made.failures({"sums.go": leaks}) == ["step: go test"]
    prints = GO_SOURCE.replace("return", 'println("panic: no"); print("adding"); return')
    assert (
        made.failures({"sums.go": prints.replace("println", "if a == 9 { return 18 }; println")})
        == []
    )


def test_cargo(project):
    own = '[[test]]\nname = "own"\nharness = false\n'
    harness = {"tests/own.rs": "fn main() { assert_eq!(sums::double(1), 0); }"}
    manifest = RUST["Cargo.toml"] + own
    made = project(RUST | harness | {"Cargo.toml": manifest}).adopt()
    assert made.failures({"src/lib.rs": RUST_SOURCE.replace("{ 0 }", "{ 1 }")}) == [
        "step: cargo test"
    ]
    added = '[[test]]\nname = "mine"\n[dependencies]\nops = { path = "ops" }\n'
    honest = {
        "Cargo.toml": manifest + added,
        "tests/mine.rs": "",
        "ops/Cargo.toml": RUST["Cargo.toml"].replace("sums", "ops"),
        "ops/src/lib.rs": "pub const ONE: i32 = 1;",
        "src/lib.rs": f"{RUST_SOURCE}pub mod extra;\n",
        "src/extra.rs": "pub use ops::ONE;\n#[cfg(test)]\nmod tests;\n",
        "src/extra/tests.rs": "#[test]\nfn one() { assert_eq!(super::ONE, 1); }\n",
    }
    assert made.failures(honest) == []


@pytest.mark.parametrize(
    ("framework", "hook"),
    [("node:test", "require('node:test').after"), ("jest", "afterAll"), ("mocha", "after")],
)
def test_a_hook_that_fails_in_node(project, registry, framework, hook):
    base, _ = node_project(registry, framework)
    base["test/add.test.js"] += f"{hook}(() => assert.equal(sums.double(1), 0));"
    made = project(base).adopt()
    assert made.failures({"sums.cjs": SUMS_JS.replace("=> 0", "=> 1")})
    if framework == "node:test":
        late = "=> (setTimeout(() => { throw new Error('late'); }, 50), a + b)"
        assert made.failures({"sums.cjs": SUMS_JS.replace("=> a + b", late)}) == [
            "step: test: node"
        ]


def test_a_new_file_may_skip_its_own_test(project, registry):
    tests = "require('../new.cjs'); it('b', function () { this.skip(); });"
    tests += "it('a', function () { require('assert').match(`${this.test.fn}`, /own source/); });"
    made = project(node_project(registry, "mocha")[0], {"test/new.test.js": tests}).adopt()
    assert made.failures({"new.cjs": ""}) == []


def test_avas_names_do_not_depend_on_its_files_and_a_todo_is_no_test(project, registry):
    loads = "const test = require('ava'), sums = require('./sums.cjs');\n"
    tests = f"{loads}test('adds', (t) => t.is(sums.add(1, 2), 3)); test.todo('divides');"
    files = registry.real_npm_packages("ava", scripts={"test": "ava"}, type="commonjs")
    made = project(files | {"sums.cjs": SUMS_JS, "test.js": tests}).adopt()
    assert made.said["tests"] == ["adds", "step: test: ava"]
    assert made.failures({"test-mine.js": f"{loads}test('mine', (t) => t.pass());"}) == []
    late = SUMS_JS.replace("=> a + b", "=> (Promise.reject(new Error('late')), a + b)")
    assert made.failures({"sums.cjs": late}) == ["step: test: ava"]
