"""The wasm's state at every beat, against a fold that shares no code with it."""

import json
import random

import pytest

from tests.launchpad.cogolf.matches import long_match, match, seat, short_match
from tests.support.machine import shared_data

# Each step is a key to press, or a beat to drag the scrubber to.
WALK = """steps => steps.map(step => {
  const scrubber = document.getElementById("scrubber");
  if (typeof step === "string") document.body.dispatchEvent(new KeyboardEvent("keydown", {key: step, bubbles: true}));
  else { scrubber.value = step; scrubber.dispatchEvent(new Event("input")); }
  const sides = [...document.querySelectorAll(".side")];
  return {
    beat: Number(document.documentElement.dataset.beat),
    bricks: sides.map(side => Number(side.dataset.bricks)),
    scores: sides.map(side => Number(side.querySelector(".score").textContent.replace("−", "-"))),
  };
})"""  # noqa: E501

# A brick is bright in its seat's colour, and the gap that it leaves is dark.
COUNT_BRICKS = """() => {
  const context = document.getElementById("action").getContext("2d");
  return [138, 822].map(middle => {
    let standing = 0;
    for (let brick = 0; brick < 9; brick++) {
      const place = {x: middle + 9 + 48 * (brick % 3 - 1), y: 397 - 38 * Math.floor(brick / 3)};
      const {x, y} = context.getTransform().transformPoint(place);
      standing += context.getImageData(x, y, 1, 1).data[1] > 150;
    }
    return standing;
  });
}"""


def fold(replay):
    """Scores come from the bricks lost, not from the scores that the replay states."""
    bricks, scores = [9, 9], [0, 0]
    for index, event in enumerate(replay["events"]):
        if event["kind"] == "hole_start":
            bricks = [9, 9]
        elif event["kind"] == "test_verdict" and event["outcome"] == "breach":
            bricks[event["target_slot"]] -= 1
        elif event["kind"] == "par_result":
            bricks[event["slot"]] -= event["par_fails"]
        elif event["kind"] == "hole_score":
            scores = [scores[slot] + bricks[slot] - bricks[1 - slot] for slot in (0, 1)]
        yield {"beat": index, "bricks": list(bricks), "scores": scores}


REPLAYS = {
    "real": lambda: json.loads(shared_data("cogolf/sample_replay.json").read_bytes()),
    "four full holes": lambda: long_match(holes=4),
    "deadline": lambda: short_match(reason="deadline", version=1),
    "harness fault": lambda: short_match(reason="harness_fault"),
    "fault on the first hole": lambda: match(reason="harness_fault"),
    "no hole": lambda: match(reason="deadline"),
    "no brick left": lambda: match((seat("bbbbb", 4), seat("bbbbb", 4)), (seat(), seat("iiiii"))),
}


@pytest.mark.parametrize("name", REPLAYS)
def test_every_beat_is_the_same_forwards_backwards_and_by_a_jump(viewer, name):
    replay = REPLAYS[name]()
    due = list(fold(replay))
    jumps = random.Random(1).sample(range(len(due)), len(due))
    page, steps = viewer.open(replay).page, len(due) - 1
    assert page.evaluate(WALK, ["Home", *["ArrowRight"] * steps]) == due
    assert page.evaluate(WALK, ["End", *["ArrowLeft"] * steps]) == due[::-1]
    assert page.evaluate(WALK, jumps) == [due[beat] for beat in jumps]


@pytest.mark.quick
def test_the_picture_has_the_bricks_of_the_state(viewer):
    replay = long_match(holes=4)
    page = viewer.open(replay).page
    for due, event in zip(fold(replay), replay["events"], strict=True):
        if event["kind"] in ("hole_start", "hole_score"):  # No dart covers a brick in these.
            page.evaluate(WALK, [due["beat"]])
            assert page.evaluate(COUNT_BRICKS) == due["bricks"], due


def test_a_beat_has_one_picture_however_it_is_reached(viewer):
    linked = viewer.open(short_match(), beat=9).picture()
    assert viewer.press("End").picture() != linked
    assert viewer.press(*["Shift+ArrowLeft"] * 2, *["ArrowLeft"] * 4).picture() == linked
