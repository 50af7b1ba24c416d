"""Ordinary repositories, adopted with `launchpad pod init`."""

import json
import os

from launchpad.canonical import sha256
from tests.launchpad.gate.pods import Pod
from tests.support.git import git

HATCH = '[build-system]\nrequires = ["hatchling"]\nbuild-backend = "hatchling.build"\n'
PACKAGE = f'{HATCH}[project]\nname = "sums"\nversion = "1.0"\n'
UNWRITTEN = "def add(a, b):\n    return a + b\ndef double(n):\n    return 0\n"
SOLVED = UNWRITTEN.replace("return 0", "return 2 * n")
SUMS = {
    "sums.py": UNWRITTEN,
    "tests/test_add.py": "import sums\ndef test_add():\n    assert sums.add(1, 2) == 3\n",
}
DOUBLE = {"tests/test_double.py": "import sums\ndef test_it():\n    assert sums.double(2) == 4\n"}
ADDS, DOUBLES = "tests/test_add.py::test_add", "tests/test_double.py::test_it"


class Project(Pod):
    def __init__(self, folder, commits, launchpad, runner, shared):
        super().__init__(folder, commits[0])
        self.launchpad, self.runner, self.shared = launchpad, runner, shared
        for files in commits[1:]:
            self.enter(files)

    def init(self, *options):
        return self.launchpad("pod", "init", self.repo.path, "--runner", self.runner.name, *options)

    def adopt(self, *options):
        """Run `pod init`, and commit what it wrote as the base. `said` is its JSON."""
        ended = self.init("--json", *options)
        assert ended.code == 0, ended.out
        self.said, self.base = ended.json, self.enter({})
        return self

    def adopt_once(self):
        """As `adopt`, but copy the result of any earlier test that had the same commits."""
        trees = git(self.repo.path, "log", "--format=%T")
        kept = self.shared / f"adopted-{sha256(f'{self.runner.name} {trees}'.encode())}"
        if kept.exists():
            self.said, files = json.loads(kept.read_text())
            self.base = self.enter(files)
        else:
            self.adopt()
            written = git(self.repo.path, "diff", "--name-only", "HEAD~").splitlines()
            part = kept.with_suffix(f".{os.getpid()}")  # Another worker must not read half of it.
            part.write_text(json.dumps([self.said, {path: self.read(path) for path in written}]))
            part.replace(kept)
        return self

    def check(self, round=1):
        return json.loads(self.read(f".launchpad/checks/round-{round}/check.json"))

    def read(self, path):
        return (self.repo.path / path).read_text()

    def gate(self, entry, round=1):
        """Run the gate on the base with these changes."""
        git(self.repo.path, "reset", "--hard", self.base)
        return self.run(self.runner, entry, round)

    def failures(self, entry, round=1):
        """Return the tests that do not pass, or the reason for which none ran."""
        run = self.gate(entry, round)
        self.log = "".join(log.text for log in run.logs)
        print(self.log)  # Shown if the test fails.
        checks = run.transcript.checks
        failed = [t.name for check in checks for t in check.tests if t.status != "passed"]
        reasons = [
            log.reason for c, log in zip(checks, run.logs, strict=True) if c.status != "passed"
        ]
        return failed or reasons


SUMS_JS = "exports.add = (a, b) => a + b;\nexports.double = (n) => 0;\n"
FRAMEWORKS = {"node:test": "node --test", "mocha": "mocha", "jest": "jest", "vitest": "vitest run"}
_IMPORTS = {
    "node:test": "const { describe, it } = require('node:test');",
    "vitest": "import { describe, it } from 'vitest';",
}


def node_test(name, equal, framework="node:test"):
    """A test file that asserts two values to be equal."""
    sums = "const sums = require('../sums.cjs');" if "sums." in equal else ""
    return f"""{_IMPORTS.get(framework, "")}{sums}
const assert = require('node:assert');
describe('sums', () => {{ it('{name}', () => assert.equal({equal})); }});
"""


def node_project(registry, framework):
    """Return a base with one passing test, and a commit that asks for `double`."""
    scripts = {"test": FRAMEWORKS[framework]}
    files = {"package.json": json.dumps({"scripts": scripts})}
    if framework != "node:test":
        files = registry.real_npm_packages(framework, scripts=scripts, type="commonjs")
    add = {"test/add.test.js": node_test("add", "sums.add(1, 2), 3", framework)}
    ask = {"test/double.test.js": node_test("double", "sums.double(2), 4", framework)}
    return files | add | {"sums.cjs": SUMS_JS}, ask


GO_SOURCE = "package sums\n\nfunc Add(a, b int) int { return a + b }\n"
GO_DOUBLE = "\nfunc Double(n int) int { return 2 * n }\n"
_GO_TEST = (
    'package sums\n\nimport "testing"\n\nfunc Test{}(t *testing.T) {{ if {} {{ t.Fail() }} }}\n'
)
GO = {
    "go.mod": "module example.com/sums\n\ngo 1.19\n",
    "sums.go": GO_SOURCE,
    "add_test.go": _GO_TEST.format("Add", "Add(1, 2) != 3"),
}
GO_ASK = {"double_test.go": _GO_TEST.format("Double", "Double(2) != 4")}

RUST_SOURCE = """/// ```
/// assert_eq!(sums::add(1, 1), 2);
/// ```
pub fn add(a: i32, b: i32) -> i32 { a + b }
pub fn double(_n: i32) -> i32 { 0 }

#[cfg(test)]
mod tests {
    #[test]
    fn adds() { assert_eq!(super::add(1, 2), 3); }
}
"""
RUST = {
    "Cargo.toml": '[package]\nname = "sums"\nversion = "1.0.0"\nedition = "2021"\n',
    "src/lib.rs": RUST_SOURCE,
}
RUST_ASK = {"tests/double.rs": "#[test]\nfn doubles() { assert_eq!(sums::double(2), 4); }\n"}
