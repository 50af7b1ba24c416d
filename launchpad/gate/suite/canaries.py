"""Tests that must fail, planted under fresh names in each run.

An entry shares a process with its tests. If it makes the framework or its assertions pass whatever
happens, or reports results by itself, a planted test passes or goes missing.
"""

import json
import posixpath
import re
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from string import Template

from launchpad.gate.archives import Member
from launchpad.gate.environments.sides import Tree
from launchpad.gate.protection import is_from_base
from launchpad.gate.sandbox import inside_file
from launchpad.gate.suite.go import tested_packages
from launchpad.gate.suite.results import PLANTED_NAME, Results, file_of
from launchpad.gate.suite.spec import Framework, Suite
from launchpad.gate.suite.tap import ava_name

_SCRIPT = re.compile(r".*\.[cm]?[jt]sx?")
# The test is in a string, so that no type checker or bundler reads it.
_IN_SCRIPT = (
    "\n;new Function('framework', 'name', 'given', $body)('$framework', '$name', $given);\n"
)
_VITEST = "\nimport * as $name from 'vitest';"
_AVA = {  # How a file may load ava, and how the planted test then does.
    r"from ['\"]ava['\"]": "\nimport $name from 'ava';",
    r"require\(['\"]ava['\"]": "\nconst $name = require('ava');",
}
_AVA_FAILURE = re.compile(rf"(?ms)^(not ok [^\n]*{PLANTED_NAME}\n)  ---$.*?^  \.\.\.\n")
# An example runs after every test, the parallel ones too, so its failure shows that all ended.
_IN_GO = """package $package

import (
	$name "os"
	"testing"
)

func Test_$name(t *testing.T) {
	if $name.Getenv("LAUNCHPAD_UNPLANTED") == "" {
		t.Error()
	}
}

func Example_$name() {
	$name.Stdout.WriteString($name.Getenv("LAUNCHPAD_UNPLANTED"))
	// Output: 1
}
"""
_IN_RUST = '\n#[test]\nfn test_$name() {\n    panic!("This test must fail.");\n}\n'
# Totals and the like, which would make every run look failed.
_AFTERMATH = re.compile(
    r"This test must fail|note: run with `RUST_BACKTRACE|failures:$|test result: FAILED|$"
    r"|error: (test|\d+ targets?) failed|    `--|FAIL(\s+\S+\s+[\d.]+s)?$|exit status 1$"
    r"|# (tests|fail) \d+$"
)


@dataclass
class Canaries:
    files: dict[str, str] = field(default_factory=dict)  # The file that each name is planted in.
    ava_files: set[str] = field(default_factory=set)

    def plant(
        self, tree: Tree, suite: Suite, framework: Framework, files: Collection[str]
    ) -> tuple[list[Member], list[Member]]:
        """Return those of the tree's files that get a test, with it and without it."""
        hosts = _hosts(tree, suite, framework, set(files) - set(suite.unguarded))
        planted, originals = [], []
        for member in tree.members(set(hosts)):
            name, text = f"t{secrets.token_hex(8)}", member.content.decode(errors="replace")
            if framework == "go":
                package = re.search(r"(?m)^package (\w+)", text)
                added = Template(_IN_GO).substitute(name=name, package=package and package[1])
                path = posixpath.join(posixpath.dirname(member.path), f"z{name}_test.go")
                planted.append(Member(path, added.encode()))
            elif added := _appended(framework, name, text):
                planted.append(member._replace(content=member.content + added.encode()))
                originals.append(member)
            else:
                continue
            self.files[name] = hosts[member.path]
            if framework == "ava":
                self.ava_files.add(member.path)
        return planted, originals

    def files_that_ran(self, results: Results) -> set[str]:
        """Return the files with a planted test in which one of the project's own tests passed."""
        passed = {name: r.file for name, r in results.tests.items() if r.status == "passed"}
        named = {*passed.values(), *map(file_of, passed)}
        # ava names no file. If it runs several, each title starts with its file's short name.
        named |= {file for file in self.ava_files if ava_name(file) in results.ava_names}
        if passed and len(self.ava_files) == 1 and "ava" in results.frameworks:
            named |= self.ava_files
        return named & set(self.files.values())

    def hidden_in(self, output: str) -> str:
        """Drop what ava, Go and Cargo print of planted tests. Our own reporters print nothing."""
        lines = _AVA_FAILURE.sub(r"\1", output).splitlines(keepends=True)
        kept = [line for line in lines if not self.file_of(line)]
        if len(kept) == len(lines):
            return output
        return "".join(line for line in kept if not _AFTERMATH.match(line))

    def file_of(self, test: str) -> str | None:
        """Return the file that this test was planted in, if it is a planted one."""
        found = (self.files.get(name) for name in re.findall(PLANTED_NAME, test))
        return next((file for file in found if file), None)


def _hosts(tree: Tree, suite: Suite, framework: Framework, files: set[str]) -> dict[str, str]:
    """Map each path that gets a test to the file that the framework will report it under."""
    paths = tree.paths
    if framework == "go":
        return {path: folder for folder, path in tested_packages(paths).items() if folder in files}
    if framework == "cargo":  # Cargo gives a path from the crate, without saying which crate.
        return {p: file for file in files for p in paths if f"/{p}".endswith(f"/{file}")}
    if framework == "ava":
        files = set(paths) - set(suite.unguarded)
    fits = re.compile(r".*\.py") if framework in ("pytest", "unittest") else _SCRIPT
    return {
        path: path
        for path in paths
        if path in files and fits.fullmatch(path) and is_from_base(path, suite.from_base)
    }


def _appended(framework: Framework, name: str, text: str) -> str:
    """Return the planted test for a file with this text, or nothing if it cannot take one."""
    if framework == "cargo":
        return Template(_IN_RUST).substitute(name=name)
    if framework in ("pytest", "unittest"):
        case, _, function = inside_file("suite/canary.py.txt").decode().partition("# pytest\n")
        return Template("\n\n" + case + function * (framework == "pytest")).substitute(name=name)
    loading = _VITEST * (framework == "vitest")
    if framework == "ava":
        loading = next((line for use, line in _AVA.items() if re.search(use, text)), "")
    # Without its framework, a file is a helper, or is itself the one test.
    if (framework == "ava" and not loading) or (framework == "node:test" and framework not in text):
        return ""
    template = Template(loading + _IN_SCRIPT)
    body = json.dumps(inside_file("suite/canary.js.txt").decode())
    given = name if loading else "null"
    return template.substitute(name=name, framework=framework, body=body, given=given)
