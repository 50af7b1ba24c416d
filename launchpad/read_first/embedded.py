"""Finds the tests that live in a source file, which the gate cannot take from the base."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

DOCTEST = "changes a doctest"
RUST_TEST = "changes Rust's test code"
DOC_EXAMPLE = "changes a documentation example that runs as a test"
VITEST_BLOCK = "changes an in-source vitest block"

_QUOTES = re.compile(r"\"\"\"|'''")
_CODE_FENCE = re.compile(r"\s*(?:```|~~~)")
_RUST_DOC = re.compile(r"\s*//[/!]\s*(?:(?:```|~~~)[`~]*(.*))?")
_RUNS_AS_RUST = re.compile(r"rust|should_panic|no_run|ignore|compile_fail|edition\d+|E\d+")
_RUST_START = re.compile(
    r"#(!)?\[\s*(?:cfg\s*\(\s*(?:(?:all|any)\s*\((?:[^()\]]{0,200},)?\s*)?test\b"
    r"|(?P<function>(?:\w+::)*(?:test|rstest|test_case)\b))"
)
_RUST_MODULE = re.compile(r"[^\]]*\]\s*(?:#\[[^\]]*\]\s*)*(?:pub(?:\(\w+\))?\s+)?mod\s")
_VITEST_START = re.compile(r"import\s*\.\s*meta\s*\.\s*vitest\b")
# Comments and strings, whose brackets do not count. One that is never closed runs to the end.
_COMMENTS = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_RUST_TEXT = re.compile(
    rf"""(?s){_COMMENTS}|\bb?r(#*)".*?(?:"\1|\Z)|"(?:\\.|[^"\\])*+"?|'(?:\\.[^'\n]{{0,8}}|[^'\\])'"""
)
SCRIPT_TEXT = re.compile(
    rf"""(?s){_COMMENTS}|`(?:\\.|[^`\\])*+`?|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
)
_BRACKETS = re.compile(r"[()\[\]{};]")


class Embedded(NamedTuple):
    why: str
    lines: Sequence[int]  # Counted from 0.
    is_ordinary_when_new: bool = True  # A wholly new test weakens none that the base has.


def doctests(lines: Sequence[str]) -> Iterator[Embedded]:
    """Yield the doctests. The examples of one docstring or text file count as one test."""
    found: list[int] = []
    in_example = False
    for number, line in enumerate(lines):
        before, *after = _QUOTES.split(line)
        in_example = before.lstrip().startswith(">>> ") or (
            in_example and bool(before.strip()) and not _CODE_FENCE.match(line)
        )
        if in_example:
            found.append(number)
        if after and not before.lstrip().startswith((">>> ", "... ")):
            if found:
                yield Embedded(DOCTEST, found)
            in_example = after[-1].lstrip().startswith(">>> ")
            found = [number] if in_example else []
    if found:
        yield Embedded(DOCTEST, found)


def rust_tests(lines: Sequence[str]) -> Iterator[Embedded]:
    yield from _doc_examples(lines)
    code = code_of(_RUST_TEXT, lines)
    for start, numbers in _items(code, _RUST_START):
        if start[1]:
            yield Embedded(RUST_TEST, range(len(lines)))
            return
        # Any other item under cfg(test) makes the program itself differ while it is tested.
        is_test = start["function"] or _RUST_MODULE.match(code, start.end(), start.end() + 500)
        yield Embedded(RUST_TEST, numbers, bool(is_test))


def vitest_blocks(lines: Sequence[str]) -> Iterator[Embedded]:
    """Yield in-source vitest blocks. Even a new one can change the module under test."""
    for _, numbers in _items(code_of(SCRIPT_TEXT, lines), _VITEST_START):
        yield Embedded(VITEST_BLOCK, numbers, False)


def _doc_examples(lines: Sequence[str]) -> Iterator[Embedded]:
    opened, is_rust = None, False
    for number, line in enumerate([*lines, ""]):
        doc = _RUST_DOC.match(line)
        if opened is not None and (not doc or doc[1] is not None):
            if is_rust:
                yield Embedded(DOC_EXAMPLE, range(opened, number + bool(doc)))
            opened = None
        elif doc and doc[1] is not None:
            words = re.findall(r"\w+", doc[1])
            opened, is_rust = number, not words or any(map(_RUNS_AS_RUST.fullmatch, words))


def code_of(text: re.Pattern[str], lines: Sequence[str]) -> str:
    """Return the lines without their comments and strings, which `text` matches."""
    return text.sub(lambda found: " " + "\n" * found[0].count("\n"), "\n".join(lines))


def _items(code: str, starts: re.Pattern[str]) -> Iterator[tuple[re.Match[str], range]]:
    """Yield each start, with the lines from there to the end of its block or statement."""
    breaks = list(accumulate(len(line) + 1 for line in code.split("\n")))
    end = 0
    while start := starts.search(code, end):
        end = _end_of_item(code, start.start())
        yield start, range(bisect_right(breaks, start.start()), bisect_right(breaks, end - 1) + 1)


def _end_of_item(code: str, start: int) -> int:
    depth = 0
    for mark in _BRACKETS.finditer(code, start):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if depth <= 0 and mark[0] in ";}":
            return mark.end()
        depth = max(depth, 0)  # The start may be inside a condition's brackets.
    return len(code)
