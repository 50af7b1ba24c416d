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
from launchpad.gate.suite.spec import Framework, Suite

_SCRIPT = re.compile(r".*\.[cm]?[jt]sx?")
# The test is in a string, so that no type checker or bundler reads it.
_IN_SCRIPT = (
    "\n;new Function('framework', 'name', 'given', $body)('$framework', '$name', $given);\n"
)
_VITEST = "\nimport * as $name from 'vitest';"
_IN_GO = 'package $package\n\nimport "testing"\n\nfunc Test_$name(t *testing.T) { t.Error() }\n'
_IN_RUST = '\n#[test]\nfn test_$name() {\n    panic!("This test must fail.");\n}\n'
# Totals and the like, which would make every run look failed.
_AFTERMATH = re.compile(
    r"This test must fail|note: run with `RUST_BACKTRACE|failures:$|test result: FAILED|$"
    r"|error: (test|\d+ targets?) failed|    `--|FAIL(\s+\S+\s+[\d.]+s)?$|exit status 1$"
)


@dataclass
class Canaries:
    files: dict[str, str] = field(default_factory=dict)  # The file that each name is planted in.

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
            elif framework != "node:test" or "node:test" in text:  # Else the file is the test.
                added = _appended(framework, name)
                planted.append(member._replace(content=member.content + added.encode()))
                originals.append(member)
            else:
                continue
            self.files[name] = hosts[member.path]
        return planted, originals

    def hidden_in(self, output: str) -> str:
        """Drop what Go and Cargo print of planted tests. Our own reporters print nothing."""
        lines = output.splitlines(keepends=True)
        kept = [line for line in lines if not self.file_of(line)]
        if len(kept) == len(lines):
            return output
        return "".join(line for line in kept if not _AFTERMATH.match(line))

    def file_of(self, test: str) -> str | None:
        """Return the file that this test was planted in, if it is a planted one."""
        found = (self.files.get(name) for name in re.findall(r"t[0-9a-f]{16}", test))
        return next((file for file in found if file), None)


def _hosts(tree: Tree, suite: Suite, framework: Framework, files: set[str]) -> dict[str, str]:
    """Map each path that gets a test to the file that the framework will report it under."""
    paths = tree.paths
    if framework == "go":
        tests = [path for path in paths if path.endswith("_test.go")]
        folders = {f"./{posixpath.dirname(path)}".rstrip("/"): path for path in tests}
        return {path: folder for folder, path in folders.items() if folder in files}
    if framework == "cargo":  # Cargo gives a path from the crate, without saying which crate.
        return {p: file for file in files for p in paths if f"/{p}".endswith(f"/{file}")}
    fits = re.compile(r".*\.py") if framework in ("pytest", "unittest") else _SCRIPT
    return {
        path: path
        for path in paths
        if path in files and fits.fullmatch(path) and is_from_base(path, suite.from_base)
    }


def _appended(framework: Framework, name: str) -> str:
    if framework == "cargo":
        return Template(_IN_RUST).substitute(name=name)
    if framework in ("pytest", "unittest"):
        case, _, function = inside_file("suite/canary.py.txt").decode().partition("# pytest\n")
        return Template("\n\n" + case + function * (framework == "pytest")).substitute(name=name)
    template = Template(_VITEST * (framework == "vitest") + _IN_SCRIPT)
    body = json.dumps(inside_file("suite/canary.js.txt").decode())
    given = name if framework == "vitest" else "null"
    return template.substitute(name=name, framework=framework, body=body, given=given)
