"""Players that do as a test says, on a deck whose every task is to double a number."""

import json

from launchpad.cogolf.config import Config
from launchpad.cogolf.deck import Deck, load_deck
from launchpad.cogolf.match.referee import play_match
from launchpad.cogolf.players import Program, in_work
from launchpad.cogolf.reading import read_replay
from launchpad.cogolf.writing import replay_bytes
from launchpad.gate.archives import Member

DOUBLE = "def solve(x):\n    return x * 2\n"
NAMES = ("first-name", "second-name")

# A step is a line to print, or code to run. Each observation takes the next.
PLAYER = """
import json, os, sys, time
def say(**fields): print(json.dumps({"hole": seen["hole"], **fields}))
for step, line in zip(json.load(open("steps.json")), sys.stdin):
    seen = json.loads(line)
    exec(step) if isinstance(step, str) else say(**step)
"""


def scripted(*steps):
    files = [Member("player.py", PLAYER.encode()), Member("steps.json", json.dumps(steps).encode())]
    return Program(["python3", "-S", "player.py"], in_work(files))


def sends(impl=DOUBLE, *tests, **more):
    return {"impl": impl, "tests": list(tests), **more}


def shot(value, **more):
    return {"args": [value], "expect": value * 2, **more}


def doubling_deck(reference=DOUBLE, **fields):
    """It keeps the real keys, so that the baseline can stand in."""
    task = {
        "signature": {"function": "solve", "params": [{"name": "x", "type": "any"}], "returns": ""},
        "reference": reference,
        "par": [shot(value) for value in (101, 102, 103, 104)],
    }
    tasks = [each.model_dump() | task | fields for each in load_deck().tasks]
    return Deck.model_validate({"name": "doubling", "version": "doubling-1", "tasks": tasks})


def played(runner, *players, deck=None, names=NAMES, **settings):
    """As a reader gets it, so every match here also shows that what we write passes the check."""
    settings = {"holes": 1, "seed": 7, "min_hole_spacing_seconds": 0} | settings
    config = Config(players=[{"name": name} for name in names], **settings)
    replay, _ = play_match(config, deck or doubling_deck(), players, runner.name)
    return read_replay(replay_bytes(replay)).replay
