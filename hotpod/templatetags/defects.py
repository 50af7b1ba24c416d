"""The tag that puts judges' defects at their lines in a diff."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from django import template

from launchpad.protocol.rounds import AssessmentView

DEFECTS_PER_FILE = 100  # The judges' feedback lists them all.

register = template.Library()


@register.simple_tag
def place_defects(change: Any, feedback: Iterable[AssessmentView]) -> dict[str, Any]:
    """Pair each of a file's lines with its defects. `rest` has those whose line is not shown."""
    in_file = [
        ((defect.at.removed, defect.at.line), (said.judge, number, defect))
        for said in feedback
        for number, defect in enumerate(said.defects, start=1)
        if defect.at and defect.at.path == change.path
    ]
    by_line: dict[tuple[bool, int], list[object]] = defaultdict(list)
    for place, found in in_file[:DEFECTS_PER_FILE]:
        by_line[place].append(found)
    rows = [
        (line, by_line.pop((True, line.old) if line.kind == "removed" else (False, line.new), []))
        for line in change.lines
    ]
    return {"rows": rows, "rest": [found for each in by_line.values() for found in each]}
