"""What a race's table shows before the pick."""

import pytest

from hotpod.race.results import entry_rows

UNKNOWN = dict.fromkeys(["tests", "hidden", "model_points", "change", "seconds", "branch", "won"])


@pytest.mark.parametrize(
    ("state", "shown"),
    [
        ("awaits the pick", [("(hidden)", "10", None), ("(hidden)", "20", None)]),
        ("settled", [("claude", "10", "$0.50"), ("codex", "20", None)]),
    ],
)
def test_a_figure_that_only_one_agent_reports_waits_for_the_pick(state, shown):
    entries = [
        UNKNOWN
        | {"result": "pass", "label": "B", "agent": "codex", "tokens": 20, "cost_usd": None},
        UNKNOWN
        | {"result": "pass", "label": "A", "agent": "claude", "tokens": 10, "cost_usd": 0.5},
    ]
    rows = entry_rows({"state": state, "entries": entries})
    assert [(row["Agent"], row["Tokens"], row["Cost"]) for row in rows] == shown
