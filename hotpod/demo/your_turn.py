"""A second pod, played as far as the reader's own ballot. The reader is also its creator."""

import time
from functools import partial

from hotpod.demo.agents import together
from hotpod.demo.example_round import ExampleRound, Scenario, play_to_judging
from hotpod.demo.site import Site
from launchpad.client.api import Client
from launchpad.rulebook.phases import Phase

YOUR_TURN = Scenario("your-turn", "Your turn", "you", ("careful", "hasty", "wary"), reruns="site")
POLL_SECONDS = 2


def play_up_to_your_ballot(site: Site, *, sandboxed: bool) -> ExampleRound:
    example = play_to_judging(partial(ExampleRound, site, YOUR_TURN, sandboxed=sandboxed))
    you, (_, absent, _) = example.creator, example.judges
    # One scripted ballot beside the reader's, so that there is a median and the reader sways it.
    tasks = [
        partial(example.send_scripted_ballot, 0),
        partial(absent.launchpad, "judge", "decline", example.pod),
    ]
    if not sandboxed:  # The site runs nothing without a sandbox, so the reader needs its own runs.
        you.launchpad("judge", "register")
        folder = you.root / "packet"
        tasks.append(partial(you.launchpad, "judge", "rerun", example.pod, "--dir", folder))
    together(lambda task: task(), tasks)
    return example


def wait_for_a_new_judge(example: ExampleRound) -> None:
    """Have the last scripted judge keep judging open until someone else has a seat."""
    scripted = {judge.name for judge in example.judges}
    while example.site.server.poll() is None:
        round = example.api.round(example.pod, 1)
        if round.phase != Phase.JUDGING:
            return
        if any(seat.judge not in scripted and seat.state != "declined" for seat in round.seats):
            last = Client(example.site.url, example.judges[-1].key)
            last.fetch("POST", f"{round.path}/decline")
            return
        time.sleep(POLL_SECONDS)
