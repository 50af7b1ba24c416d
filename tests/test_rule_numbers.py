"""The rules page, the tests and the refusals agree on the rules' numbers."""

import ast
import re

import pytest

from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.versions import rules_text
from tests.support.machine import PACKAGES, ROOT

NUMBER = r"\d+\.\d+"
RULE_MARKS = ("rule", "pytest.mark.rule")
TEXT = rules_text(RankingMethod.POINTS)
RULES = re.findall(rf"^\*\*({NUMBER})\*\*", TEXT, re.MULTILINE)


def nodes(*folders, pattern="*.py"):
    for path in (path for folder in folders for path in (ROOT / folder).rglob(pattern)):
        if "node_modules" not in path.parts:
            yield from ((path, node) for node in ast.walk(ast.parse(path.read_bytes())))


def rules_by_test():
    """Yield the file and name of each test that has a `rule` mark, and the mark's numbers."""
    for path, node in nodes("tests", pattern="test_*.py"):
        for mark in getattr(node, "decorator_list", []):
            if isinstance(mark, ast.Call) and ast.unparse(mark.func) in RULE_MARKS:
                yield (path, node.name), [argument.value for argument in mark.args]


def test_every_paragraph_of_the_rules_has_the_next_number():
    for section in re.split(
        r"^## (?=\d)", TEXT.partition("## This version")[0], flags=re.MULTILINE
    )[1:]:
        heading, *paragraphs = section.strip().split("\n\n")
        numbers = [paragraph.split()[0] for paragraph in paragraphs]
        assert numbers == [f"**{heading.split()[0]}{n}**" for n in range(1, len(paragraphs) + 1)]


def test_every_rule_has_a_test_marked_with_it_and_no_mark_is_stale():
    marked = {rule for _, rules in rules_by_test() for rule in rules}
    assert marked == set(RULES)


@pytest.mark.slow
def test_a_refusal_under_a_rule_names_a_real_one_and_says_what_can_be_done():
    cited = 0
    for path, node in nodes(*PACKAGES):
        keywords = {keyword.arg: keyword.value for keyword in getattr(node, "keywords", [])}
        if isinstance(node, ast.Call) and isinstance(keywords.get("rule"), ast.Constant):
            cited += 1
            assert keywords["rule"].value in RULES, f"{path}:{node.lineno}"
            if ast.unparse(node.func) in ("Refusal", "Invalid", "Forbidden", "NotFound"):
                assert "remedy" in keywords, f"{path}:{node.lineno}"
    assert cited
