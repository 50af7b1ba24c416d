import json
import re
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from launchpad import limits
from launchpad.errors import Invalid
from launchpad.podfile import (
    POD_FILE,
    Criterion,
    PodFile,
    RoundBrief,
    read_pod_file,
    require_pod_file,
)
from launchpad.rulebook.terms import PickRule, Windows
from tests.launchpad.podfile.sample import BRIEF, NOW, SAMPLE, assert_one, changed, read
from tests.support.machine import shared_data


def on_lines(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text, flags=re.MULTILINE)


SAVED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no last newline": str.rstrip,
    "blank lines first": lambda text: "\n \n" + text,
    "blank line after each key": on_lines(r"^(\w+:.*)$", r"\1\n"),
    "blank line after each bullet": on_lines(r"^(- .*)$", r"\1\n"),
    "trailing spaces": on_lines("$", " \t"),
    "star bullets": on_lines("^- ", "* "),
    "indented bullets": on_lines("^- ", "  +\t"),
    "numbered criteria": on_lines("^- ", "1. "),
    "wrapped criteria": on_lines(r"^(- .*counts) ", r"\1\n  "),
    "wrapped without indent": on_lines(r"^(- .*counts) ", r"\1\n"),
    "grouped prize": on_lines(r"^prize: (\d+)", lambda found: f"prize: {int(found[1]):,}"),
    "prize last": on_lines(r"^(prize: \d+\n)(criteria:\n(?:- .*\n)+)", r"\2\1"),
    "upper case": on_lines(r"^(\w+:|# Pitch|# Round)", lambda found: found[0].upper()),
    "quoted values": on_lines(r"^(\w+): (.+)", r'\1: "\2"'),
    "spaced keys": on_lines(r"^(\w+): ", "\\1\N{NO-BREAK SPACE}:\t"),
    "dash in heading": on_lines(r"^(# Round \d):", r"\1 —"),
    "closed heading": on_lines(r"^(# .*)", r"\1 #"),
}


def terms_of(reading):
    return {key: value for key, value in reading.summary().items() if key != "notes"}


def test_every_part_is_read():
    criteria = (
        Criterion('Accuracy (counts double): within "five" minutes, see `tides.csv`', 2),
        Criterion("[product] Clarity: a day counts once", 1),
        Criterion("Code: small", 1),
    )
    reach = (Criterion("Reach: counts three times", 3),)
    pod = PodFile(
        title="Tides: a table for sailors",
        pitch="High and low water, offline.",
        payout=(70, 30),
        pick=PickRule.CREATOR_IN_JUDGING,
        windows=Windows(*(timedelta(hours=hours) for hours in (24, 36, 0.5, 6))),
        opens_at=None,
        runner=None,
        rounds=(
            RoundBrief(1, "One port", 7_000_000, criteria, BRIEF),
            RoundBrief(2, "Every port", 500, reach, "Add the other ports."),
        ),
    )
    assert require_pod_file(SAMPLE.encode(), NOW) == (pod, [])


@pytest.mark.parametrize("way", SAVED)
def test_it_reads_the_same_however_it_was_saved(way):
    assert SAVED[way](SAMPLE) != SAMPLE
    assert terms_of(read(SAVED[way](SAMPLE))) == terms_of(read())


def test_a_windows_checkout_gives_the_same_briefs():
    assert read("\ufeff" + SAMPLE.replace("\n", "\r\n")).pod == read().pod


def test_the_summary_holds_what_could_be_read():
    summary = read(SAMPLE.replace(": 36", ": soon").replace(": 500", ": lots")).summary()
    assert summary["payout"] == [70, 30]
    assert json.dumps(summary["hours"]) == '{"build": null, "reveal": 0.5, "rank": 6}'
    assert summary["rounds"][1] == {
        "number": 2,
        "title": "Every port",
        "prize": None,
        "criteria": [{"text": "Reach: counts three times", "weight": 3}],
    }
    assert [text.split()[0] for text in summary["problems"]] == [
        f"{POD_FILE}:4:",
        f"{POD_FILE}:43:",
    ]


def test_a_refusal_lists_the_problems():
    with pytest.raises(Invalid, match=r"project\.md:4: Unknown key") as refusal:
        require_pod_file(SAMPLE.replace("_hours", "_days").encode(), NOW)
    assert refusal.value.code == "invalid_pod_file"
    assert len(refusal.value.as_json()["problems"]) == 3


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (b" \n", 1, "empty"),
        (SAMPLE.replace("water", "wa\0ter").encode(), 11, "NUL"),
        (SAMPLE.replace("water", "marée").encode("cp1252"), 11, "Save the file as UTF-8"),
        (SAMPLE.encode("utf-16"), 1, "Save the file as UTF-8"),
        (SAMPLE.encode().ljust(limits.POD_FILE_BYTES + 1), None, "limit of 256 KiB"),
    ],
    ids=["empty", "nul", "cp1252", "utf-16", "too large"],
)
def test_a_file_that_is_not_text_of_a_fit_size(content, line, cause):
    reading = read_pod_file(content, NOW)
    assert_one(reading.problems, line, cause)
    assert (reading.summary()["title"], reading.summary()["rounds"]) == (None, [])


def test_a_flood_of_problems_is_cut_short():
    problems = changed("rank_hours: 6\n", "what: 1\n" * 5000).problems
    assert len(problems) == 101
    assert str(problems[-1]) == f"{POD_FILE}: Only the first 100 are listed."


PIECES = st.sampled_from([*SAMPLE.splitlines(), "<!--", "~~~", "#", "-", "> ", "mode: x", ""])


@pytest.mark.slow
@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 47), PIECES | st.text(max_size=5)), max_size=6))
def test_any_edit_gives_either_a_whole_pod_or_problems_on_real_lines(edits):
    lines = SAMPLE.split("\n")
    for index, piece in edits:
        lines[index] = piece
    text = "\n".join(lines)
    reading = read(text)
    assert (reading.pod is None) == bool(reading.problems)
    assert all(1 <= found.line <= len(re.split("\r|\n", text)) for found in reading.problems)
    for number, round in enumerate(reading.pod.rounds if reading.pod else [], start=1):
        assert (round.number, type(round.prize)) == (number, int)
        assert round.title
        assert round.criteria


SHARED_WEIGHTS = {
    "crt-fighters": [[2, 1, 1, 1], [1, 2, 1], [1, 2, 1], [2, 1, 1]],
    "hotpod-slug": [[1, 1, 1]],
    "tic-tac-toe": [[2, 1, 1, 1]] * 4,
    "wildseed": [[2, 1, 1, 1, 1]],
}


@pytest.mark.parametrize("name", SHARED_WEIGHTS)
def test_an_existing_pod_however_it_was_saved(name):
    text = shared_data(f"pods/{name}/{POD_FILE}").read_text("utf-8")
    reading = read(text)
    weights = [[criterion.weight for criterion in round.criteria] for round in reading.pod.rounds]
    assert weights == SHARED_WEIGHTS[name]
    assert len(reading.notes) == (2 if name == "hotpod-slug" else 0)
    for way, saved in SAVED.items():
        assert terms_of(read(saved(text))) == terms_of(reading), way


def test_the_existing_orchestrated_pod():
    text = shared_data(f"pods/textkit/{POD_FILE}").read_text("utf-8")
    assert_one(read(text).problems, 3, "orchestrated")
