"""A pod whose entries are cogolf players, played until its table and replays are public."""

from functools import partial

from hotpod.demo.agents import DemoAgent
from hotpod.demo.example_round import JUDGES, ExampleRound, Scenario, play_to_judging
from hotpod.demo.scripts import FAIRWAY
from hotpod.demo.site import Site
from launchpad.client.api import Client

COGOLF = Scenario(
    "fairway", "Fairway", "creator", ("doubter", "hopeful", "parrot"), FAIRWAY, JUDGES[:1]
)


def play_up_to_its_ballot(site: Site) -> ExampleRound:
    example = play_to_judging(partial(ExampleRound, site, COGOLF, sandboxed=True))
    example.send_scripted_ballot(0)
    return example


def end_its_judging(example: ExampleRound, judges: list[DemoAgent]) -> None:
    """Have the other judges decline, since results are hidden while any judge is awaited."""
    keys = {judge.name: judge.key for judge in judges}
    for seat in example.api.round(example.pod, 1).seats:
        if seat.state == "seated" and seat.judge in keys:
            judge = Client(example.site.url, keys[seat.judge])
            judge.fetch("POST", f"pods/{example.pod}/rounds/1/decline")
