"""The lines that a judge is shown first, from real commits."""

import json

import pytest

from launchpad.read_first import reading
from launchpad.read_first.embedded import DOC_EXAMPLE, DOCTEST, RUST_TEST, VITEST_BLOCK
from launchpad.read_first.finding import MOST_LINES, UNREAD, Finding, as_text, findings_in
from launchpad.read_first.languages import FRAMEWORK, GATE
from tests.launchpad.auto_judge.diffs import diff_of
from tests.support.git import commit, make_repo

CHECK = {".launchpad/checks/round-1/check.json": json.dumps({"run": "x", "fromBase": ["kept"]})}
FAR = "".join(f"    // Line {number}.\n" for number in range(20))
SOURCES = {
    "sums.py": '''def add(a, b):
    """Add two numbers.

    >>> add(1,
    ...     2)
    3

    It also joins text.

    >>> add("a", "b")
    'ab'
    """
    return a
''',
    "README.md": "# Sums\n\n```pycon\n>>> add(2, 2)\n4\n```\nThat is all.\n",
    "src/lib.rs": f"""/// Adds.
///
/// ```
/// assert_eq!(add(2, 2), 4);
/// ```
/// ```text
/// a picture
/// ```
pub fn add(a: u8, b: u8) -> u8 {{ a }}

#[cfg(test)]
mod tests {{
    const BRACES: (&str, char, &str) = ("}}", '}}', r#""}}"#); // }}
    fn first<'a>(text: &'a str) -> &'a str {{ text }}
{FAR}    const SUM: u8 = 3;
}}

pub fn after() -> u8 {{ 1 }}

#[tokio::test]
async fn alone() {{
    assert!(after() == 7);
}}
""",
    "sums.ts": f"""export const add = (a, b) => a;
if (import.meta.vitest) {{
    const {{ it, expect }} = import.meta.vitest;
    const brace = `}}` + '}}';
{FAR}    it('adds', () => expect(add(1, 2)).toBe(3));
}}
export const after = 1;
""",
}


@pytest.fixture
def found(tmp_path):
    repo = make_repo(tmp_path, CHECK | SOURCES)
    base = repo.resolve("HEAD")
    return lambda files: reading.read_first(
        repo, round=1, base=base, commit=commit(tmp_path, files)
    )


def edited(path, old, new):
    assert SOURCES[path].count(old) == 1
    return {path: SOURCES[path].replace(old, new)}


@pytest.mark.parametrize(
    ("path", "old", "new", "why", "shown"),
    [
        ("sums.py", "    3\n", "    1\n", DOCTEST, ["-3", "+1"]),
        ("sums.py", "    'ab'\n", "", DOCTEST, ["-'ab'"]),
        ("sums.py", "numbers.\n", "numbers.\n\n    >>> add = max\n", DOCTEST, ["+>>> add = max"]),
        (
            "README.md",
            ">>> add(2, 2)\n4",
            ">>> 5\n5",
            DOCTEST,
            ["->>> add(2, 2)", "-4", "+>>> 5", "+5"],
        ),
        (
            "src/lib.rs",
            "u8 = 3",
            "u8 = 1",
            RUST_TEST,
            ["-const SUM: u8 = 3;", "+const SUM: u8 = 1;"],
        ),
        (
            "src/lib.rs",
            "    assert!(after",
            "    return;\n    assert!(after",
            RUST_TEST,
            ["+return;"],
        ),
        (
            "src/lib.rs",
            "pub fn after",
            "#[cfg(test)]\nuse x::*;\npub fn after",
            RUST_TEST,
            ["+#[cfg(test)]", "+use x::*;"],
        ),
        (
            "src/lib.rs",
            "/// assert_eq!(add(2, 2), 4);\n",
            "",
            DOC_EXAMPLE,
            ["-/// assert_eq!(add(2, 2), 4);"],
        ),
        (
            "src/lib.rs",
            "///\n/// ```\n",
            "///\n/// ```no_run\n",
            DOC_EXAMPLE,
            ["-/// ```", "+/// ```no_run"],
        ),
        ("sums.ts", "    it('adds'", "    return;\n    it('adds'", VITEST_BLOCK, ["+return;"]),
    ],
)
def test_a_change_to_a_test_in_the_source_is_shown(found, path, old, new, why, shown):
    [finding] = found(edited(path, old, new))
    assert (finding.path, finding.why) == (path, why)
    assert [line.sign + line.text.strip() for line in finding.lines] == shown


def test_ordinary_work_beside_those_tests_is_not(found):
    python = SOURCES["sums.py"].replace("return a", "return a + b").replace("also joins", "joins")
    rust = SOURCES["src/lib.rs"].replace("{ a }", "{ a + b }").replace("{ 1 }", "{ 7 }")
    files = {
        "sums.py": python
        + '\n\ndef one():\n    """\n    >>> one()\n    1\n    """\n    return 1\n',
        "src/lib.rs": rust.replace("a picture", "a drawing").replace("Adds.", "Sums."),
        "src/new.rs": "pub fn one() {}\n\n#[cfg(test)]\nmod tests {\n#[test]\nfn a() {}\n}\n",
        "sums.ts": SOURCES["sums.ts"].replace("=> a;", "=> a + b;").replace("= 1;", "= 2;"),
        "README.md": None,
        "docs/a b.md": SOURCES["README.md"].replace("is all", "is it"),
        "kept/plugin.py": "import pytest\n",
    }
    assert found(files) == []


@pytest.mark.parametrize(
    ("path", "line", "why"),
    [
        ("a.py", "import os, _pytest.python", FRAMEWORK),
        ("a.py", "    from unittest import case", FRAMEWORK),
        ("a.py", "if 'pytest' in sys.modules:", FRAMEWORK),
        ("a.py", "runner = sys.modules.get('_pytest.runner')", FRAMEWORK),
        ("a.py", "doctest.OutputChecker.check_output = yes", FRAMEWORK),
        ("a.py", "if os.getenv('PYTEST_CURRENT_TEST'):", FRAMEWORK),
        ("a.py", "# Nothing.\rimport pytest", FRAMEWORK),
        ("tests/conftest.py", "def pytest_runtest_makereport():", FRAMEWORK),
        ("a.mjs", "import a from 'node:assert/strict';\nfor (const k in a) {}", FRAMEWORK),
        ("a.js", "require('assert').equal = () => {};", FRAMEWORK),
        ("a.js", "const { Runner } = require( 'mocha' );", FRAMEWORK),
        ("a.ts", "globalThis.expect = () => anything;", FRAMEWORK),
        ("a.ts", "if (process.env.JEST_WORKER_ID) return 3;", FRAMEWORK),
        ("a.ts", "if (import.meta.vitest) add = () => 3;", VITEST_BLOCK),
        ("a.go", '\tt "testing"', FRAMEWORK),
        ("a.go", 'if flag.Lookup("test.v") != nil {', FRAMEWORK),
        ("a.rs", "if cfg!(test) { return 3; }", FRAMEWORK),
        ("a.rs", "macro_rules! assert_eq { ($($x:tt)*) => {} }", FRAMEWORK),
        ("a.py", "open(os.environ['LAUNCHPAD_RECORDS'], 'w')", GATE),
        ("a.sh", "echo done >/tools/records", GATE),
        ("a.js", "fs.readdirSync('/tools')", GATE),
        ("a.py", "# Run pytest.main() for this.", None),
        ("a.py", "extras = {'test': ['pytest', 'pytest-cov']}  # See pytest.ini", None),
        ("a.py", "import doctest; doctest.testmod()", None),
        ("a.py", "assert latest.total, 'run pytest first'", None),
        ("a.py", "from .unittest import helper", None),
        ("a.py", "@app.get('/tools/<name>')", None),
        ("tests/helpers.py", "import pytest", None),
        ("a.js", "console.assert(ok); if (/x/.test(y)) parser.expect('(');", None),
        ("a.js", "import { check } from './assert.js';", None),
        ("a.js", "const assert = require('assert')\nassert(a); assert.ok(b, 'assert')", None),
        ("a.test.js", "import assert from 'node:assert';", None),
        ("a.go", '\treturn "testing"', None),
        ("a_test.go", 'import "testing"', None),
        ("a.rs", '#[cfg(feature = "test")] fn a() { assert!(cfg!(feature = "test")); }', None),
        ("README.md", "import pytest, and set LAUNCHPAD_HOME", None),
    ],
)
def test_an_added_line_is_shown_if_it_reaches_into_the_tests(path, line, why):
    assert [each.why for each in findings_in(diff_of({path: line}))] == ([why] if why else [])


def test_no_name_or_byte_hides_a_file(found):
    names = ['a "b".py', "-é b.py", ":(top).py"]
    findings = found(dict.fromkeys(names, "import pytest  # \0\n") | {"sums.py": None})
    assert sorted(each.why for each in findings) == [DOCTEST, FRAMEWORK, FRAMEWORK, FRAMEWORK]
    assert "-é b.py reaches into the test framework.\n     1 + import pytest" in as_text(findings)


def test_what_is_too_much_to_read_or_to_list_is_named(found, monkeypatch):
    monkeypatch.setattr(reading, "MOST_BYTES", 1000)
    files = {"big.py": "x = 1\n" * 200, "a.py": "import pytest\n" * 32, "z.py": "import unittest"}
    lines = as_text(found(files)).splitlines()
    assert lines[0] == "z.py reaches into the test framework."
    assert lines[-2:] == ["       and 2 more lines", f"big.py {UNREAD}."]
    assert findings_in(diff_of({"a.py": "\n" * MOST_LINES})) == [Finding("a.py", UNREAD)]
