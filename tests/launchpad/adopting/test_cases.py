"""Small repositories, each with the verdict that the gate must give."""

import json
from pathlib import Path

import pytest

CASES = json.loads(Path(__file__).with_name("suite_cases.json").read_text())


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES["ordinary"] + CASES["cheats"], ids=lambda case: case["name"])
def test_the_gate_gives_the_verdict(project, registry, case):
    lock = {} if "package.json" in case["base"] else {"requirements.lock": registry.real_pytest()}
    made = project(case["base"] | lock, case["ask"]).adopt()
    if case["want"] in ("pass", "fail"):
        assert made.gate(case["entry"]).transcript.passed == (case["want"] == "pass")
    else:  # By chance, ten runs would agree once in 512 times.
        assert len({made.gate(case["entry"]).transcript.passed for _ in range(10)}) == 1
