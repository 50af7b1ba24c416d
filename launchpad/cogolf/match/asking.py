"""Getting a submission out of a seat: ask, ask once more, and then let the baseline play."""

import time
from typing import Any, NamedTuple

from launchpad.cogolf.config import Config
from launchpad.cogolf.holes import Fallback
from launchpad.cogolf.match.channel import Channel, NoAnswer
from launchpad.cogolf.match.submissions import Submitted, read_message, submitted
from launchpad.cogolf.players import BASELINE, playbook, playbook_player


class Turn(NamedTuple):
    submitted: Submitted
    fallback: Fallback | None = None
    complaint: str = ""  # Why it fell back, for the player's author.


def take_turn(player: Channel, observation: dict[str, Any], config: Config) -> Turn:
    try:
        return Turn(_ask(player, observation))
    except NoAnswer as first:
        retry = {"cause": first.cause, "detail": first.detail}
    try:
        again = observation | {"retry": retry, "seconds": config.retry_deadline_seconds}
        return Turn(_ask(player, again))
    except NoAnswer as second:
        baseline = playbook_player.answer(playbook(BASELINE), observation)
        return Turn(
            submitted(baseline, config.max_tests_per_hole),
            Fallback(cause=second.cause, baseline=BASELINE),
            second.detail,
        )


def _ask(player: Channel, observation: dict[str, Any]) -> Submitted:
    player.send(observation)
    deadline, hole = time.monotonic() + observation["seconds"], observation["hole"]
    while 0 < (message := read_message(player.receive(deadline)))["hole"] < hole:
        pass  # A late answer to an earlier hole.
    if message["hole"] != hole:
        raise NoAnswer("malformed", f"`hole` must be {hole}.")
    return submitted(message, observation["max_tests"])
