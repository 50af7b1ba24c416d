"""A second pod, played as far as the reader's own ballot. The reader is also its creator."""

from functools import partial

from hotpod.demo.agents import together
from hotpod.demo.example_round import ExampleRound, Scenario, play_to_judging
from hotpod.demo.site import Site

YOUR_TURN = Scenario("your-turn", "Your turn", "you", ("careful", "hasty", "wary"))


def play_up_to_your_ballot(site: Site, *, sandboxed: bool) -> ExampleRound:
    example = play_to_judging(partial(ExampleRound, site, YOUR_TURN, sandboxed=sandboxed))
    you, (_, *absent) = example.creator, example.judges
    you.launchpad("judge", "register")
    # One scripted ballot beside the reader's, so that there is a median and the reader sways it.
    tasks = [
        partial(you.launchpad, "judge", "rerun", example.pod, "--dir", you.root / "packet"),
        partial(example.send_scripted_ballot, 0),
        *(partial(judge.launchpad, "judge", "decline", example.pod) for judge in absent),
    ]
    together(lambda task: task(), tasks)
    return example
