"""The launch form, written out as a pod file and read back, with each problem at its field."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django import forms

from hotpod.pages.creator.fields import BriefFields
from hotpod.templatetags.prose import with_code
from launchpad.podfile import PodFile, read_pod_file
from launchpad.podfile.findings import quoted
from launchpad.podfile.lines import split_lines
from launchpad.rulebook.terms import PickRule

_HOURS = ("brief_hours", "build_hours", "reveal_hours", "rank_hours")
_OPTIONAL = (*_HOURS, "opens_at", "runner", "entrants", "judges")
_HEADING = "A heading here reads as a round of its own. Write it with two `#`, or add the round."


class Piece(NamedTuple):
    text: str
    form: forms.Form
    field: str | None = None


def read_forms(pod: forms.Form, rounds: Sequence[forms.Form], now: datetime) -> PodFile | None:
    """Return the pod file that the forms describe, or None after adding errors to them."""
    if not all([form.is_valid() for form in (pod, *rounds)]):  # noqa: C419 (clean every one)
        return None
    pieces = list(_pieces(pod, rounds))
    reading = read_pod_file("\n".join(piece.text for piece in pieces).encode(), now)
    by_line = dict(enumerate((p for p in pieces for _ in split_lines(p.text)), start=1))
    for problem in reading.problems:
        piece = by_line.get(problem.line or 0, Piece("", pod))
        # The reader quotes the line that it refuses, which the form's user has never seen.
        message = problem.message.replace(quoted(piece.text), "This")
        piece.form.add_error(piece.field, with_code(message))
    if reading.pod and len(reading.pod.rounds) != len(rounds):
        rounds[-1].add_error("text", with_code(_HEADING))
        return None
    return reading.pod


def read_without_rounds(pod: forms.Form, now: datetime) -> PodFile | None:
    """Read a pod's form as `read_forms` does, with a placeholder for the required round."""
    stand_in = BriefFields({"title": "One", "prize": 1, "criteria": "Any", "text": "Any."})
    described = read_forms(pod, [stand_in], now)
    if stand_in.errors:
        pod.add_error("pitch", with_code("A heading here reads as a round. Write it with two `#`."))
    return described


def _pieces(pod: forms.Form, rounds: Sequence[forms.Form]) -> Iterator[Piece]:
    values = pod.cleaned_data
    keys = ["title", "payout", "pick", *(key for key in _OPTIONAL if values[key])]
    if values["pick"] == PickRule.CREATOR_WINDOW and values["pick_hours"]:
        keys.append("pick_hours")
    yield Piece("---", pod)
    for key in keys:
        yield Piece(f"{key}: {_one_line(values[key])}", pod, key)
    if values["site_reruns"]:
        yield Piece("reruns: site", pod, "site_reruns")
    yield Piece("---", pod)
    yield Piece(f"# Pitch\n\n{values['pitch']}\n", pod, "pitch")

    for number, form in enumerate(rounds, start=1):
        values = form.cleaned_data
        yield Piece(f"# Round {number}: {_one_line(values['title'])}", form, "title")
        yield Piece("\n- ".join(["criteria:", *values["criteria"]]), form, "criteria")
        # After the criteria, so that a list which opens the brief is not read as more of them.
        yield Piece(f"prize: {values['prize']}", form, "prize")
        yield Piece(f"\n{values['text']}\n", form, "text")


def _one_line(value: object) -> str:
    return " ".join(line.text for line in split_lines(str(value)))
