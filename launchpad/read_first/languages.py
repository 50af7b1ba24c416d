"""For each kind of file: where its tests live, and which lines reach into its test framework."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from launchpad.read_first.embedded import (
    SCRIPT_TEXT,
    Embedded,
    code_of,
    doctests,
    rust_tests,
    vitest_blocks,
)

FRAMEWORK = "reaches into the test framework"
GATE = "reaches into the gate"

_GATE = re.compile(
    r"\bLAUNCHPAD_|\blaunchpad_(?:pytest|record|launch)\b"
    r"|(?<![\w.})/-])/(?:tools/(?:suite|records|began|written|node_modules)"
    r"|out/(?:report\.json|results|mark))\b"
    r"|(?:open|Path|dir|Dir|dirSync|glob|walk|join|Join)\(\s*[\"'`]/tools\b"
)
# The entry's own tests may use their framework. A conftest.py is no test: it is a plugin.
_OWN_TEST = re.compile(
    r"(?:^|/)(?:tests?|__tests__|__mocks__|specs?|e2e|benches)/(?!(?:.*/)?conftest\.py$)"
    r"|(?:^|/)(?:test_[^/]*|tests?)\.\w+$|[_.](?:tests?|spec|test-d|bench)\.\w+$"
)

_PYTHON_TOOLS = r"(?:_?pytest|unittest|pluggy)"
_PYTHON = (
    rf"(?:^|[;:])\s*(?:import\s[\w\s.,]{{0,200}}?|from\s+)(?<![\w.]){_PYTHON_TOOLS}\b",
    rf"(?<![\w./`-]){_PYTHON_TOOLS}\.(?!ini\b|toml\b|org\b)\w",
    r"(?:modules|import_module|__import__|find_spec|attr\().{0,40}"
    rf"[\"'](?:{_PYTHON_TOOLS}|doctest)\b",
    rf"[\"'](?:{_PYTHON_TOOLS}|doctest)[\w.]*[\"']\s+(?:not\s+)?in\s+\w*\.?(?:modules|argv)",
    r"\bPYTEST_[A-Z]|\bdef pytest_|\bpytest_plugins\b|\bTestCase\.\w+\s*=[^=]",
    r"\bfrom doctest import|\bimport doctest as|(?<![\w./`-])doctest\.(?!testmod|testfile)\w",
)
_SCRIPT = (
    r"(?:\bfrom|\bimport|\brequire|\bgetBuiltinModule)[\s(]{0,20}[\"'`]"
    r"(?:node:test|(?:node:)?assert|vitest|@vitest|jest(?:-[\w-]+)?|@jest|expect|mocha|chai|ava)"
    r"[\"'`/]",
    r"\b(?:assert|expect|chai|Mocha)(?:\.\w+){1,4}\s*=[^=>]|\bexpect\.(?:extend|addEqualityTesters)",
    r"\bglobal(?:This)?(?:\.|\[[\"'`])(?:expect|it|test|describe|jest|vi)\b",
    r"\b(?:jest|vi)\.(?:mock|doMock|spyOn|stubGlobal)\b|\btypeof (?:jest|describe|expect)\b",
    r"node_modules/(?:@?jest|@?vitest|mocha|ava|chai|expect)|\bJEST_STATE",
    r"(?<![\w.$])(?<!function )(?:before|after)(?:All|Each)?\((?:async |function|\(|\w+ =>)",
    r"__vitest|\$\$jest|\b(?:JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b",
)
# Much ordinary code imports assert, and only calls it.
_ASSERT_BINDING = re.compile(
    r"\s*(?:import (?:\* as )?(\w+) from |(?:const|let|var) (\w+) = require\()"
    r"[\"'](?:node:)?assert(?:/strict)?[\"']\)?;?\s*"
)
_UNCALLED = re.compile(r"(?<![\w$])(?<![\w)]\.)(\w++)(?!(?:\.\w+){0,2}\()")
_GO = (
    r"^\s*(?:import[\s(]+)?(?:(?!return\b)[\w.]+\s+)?[\"`]testing[\"`][\s)]*(?:$|//|;)",
    r"(?<![\w.])testing\.[A-Z]|go:linkname\s.{0,200}\btesting\.|[\"`]-?test\.(?:v|run)\b",
)
_RUST = (
    r"\bcfg!\s*\([^)]{0,100}(?<![\w\"-])(?:doc)?test\b|\bcfg\s*\(\s*not\s*\(\s*test\b",
    r"\bmacro_rules!\s*(?:assert(?:_eq|_ne)?|panic)\b|\bextern crate test\b",
)


def _uses_of_assert(lines: Sequence[str]) -> dict[int, str]:
    """Return the lines that import assert or do more than call it, each with its reason.

    The reason is empty if every line only calls it.
    """
    bound = {n: m[1] or m[2] for n, m in enumerate(map(_ASSERT_BINDING.fullmatch, lines)) if m}
    code, names = code_of(SCRIPT_TEXT, lines).split("\n"), set(bound.values())
    uses = [
        n
        for n, line in enumerate(code if bound else [])
        if n not in bound and not names.isdisjoint(_UNCALLED.findall(line))
    ]
    return dict.fromkeys([*bound, *uses], FRAMEWORK if uses else "")


@dataclass(frozen=True)
class Language:
    embedded: Callable[[Sequence[str]], Iterable[Embedded]] = lambda _: ()
    framework: re.Pattern[str] | None = None
    comment: str = ""  # How a line of comment starts.
    is_code: bool = True
    in_context: Callable[[Sequence[str]], dict[int, str]] = lambda _: {}  # Overrules the patterns.

    def reaches(self, lines: Sequence[str], added: Iterable[int]) -> dict[int, str]:
        """Return what each of the added lines reaches into, for those that reach into anything."""
        known = self.in_context(lines)
        found = {n: known[n] if n in known else self._reach_of(lines[n]) for n in added}
        return {n: why for n, why in found.items() if why}

    def _reach_of(self, line: str) -> str:
        # A lone carriage return ends a comment, though not a line of a diff.
        for part in line.splitlines() if self.is_code else []:
            if self.comment and re.match(rf"\s*{self.comment}", part):
                continue
            if _GATE.search(part):
                return GATE
            if self.framework and self.framework.search(part):
                return FRAMEWORK
        return ""


def _any_of(patterns: Sequence[str]) -> re.Pattern[str]:
    return re.compile("|".join(patterns))


_LANGUAGES = {
    "py pyx pth": Language(doctests, _any_of(_PYTHON), "#"),
    "js cjs mjs jsx ts cts mts tsx vue svelte": Language(
        vitest_blocks, _any_of(_SCRIPT), "//", in_context=_uses_of_assert
    ),
    "go": Language(framework=_any_of(_GO), comment="//(?!go:)"),
    "rs": Language(rust_tests, _any_of(_RUST), "//"),
    "md rst txt doctest": Language(doctests, is_code=False),
    "sh bash rb pl": Language(comment="#"),
    "c h cc cpp hpp java kt cs swift zig php": Language(comment="//"),
}
_BY_SUFFIX = {f".{end}": each for ends, each in _LANGUAGES.items() for end in ends.split()}


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(PurePosixPath(path).suffix)


def is_own_test(path: str) -> bool:
    return bool(_OWN_TEST.search(path))
