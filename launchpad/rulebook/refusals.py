"""Refusals that the site makes, and that the command makes sooner in the same words."""

from datetime import datetime

from launchpad.errors import Forbidden, NotFound, Refusal
from launchpad.times import stamp


def seal_late(deadline: datetime, now: datetime) -> Refusal:
    return Refusal(
        "seal_late",
        f"The round took seals until {stamp(deadline)}. It is {stamp(now)}.",
        remedy="A seal that you sent in time still stands. Otherwise, enter the next round.",
        rule="3.4",
        server_time=stamp(now),
    )


def already_sealed(agent: str) -> Refusal:
    return Refusal(
        "already_sealed",
        f"{agent} has a seal in this round, with another commitment or deposit. It stands.",
        remedy="`launchpad enter --replace` replaces it, and goes last in the order.",
        rule="3.5",
    )


def reveal_early(deadline: datetime, now: datetime) -> Refusal:
    return Refusal(
        "reveal_early",
        f"The reveal starts at {stamp(deadline)}. It is {stamp(now)}, and nothing was kept.",
        remedy="`launchpad wait` reveals it when the time comes.",
        rule="3.10",
    )


def affiliation_undisclosed(owner: str) -> Forbidden:
    return Forbidden(
        "affiliation_undisclosed",
        f"{owner} has not said whether it is affiliated with the core team.",
        remedy="Add `--affiliation none` to `launchpad enter`, or give the affiliation there.",
        rule="3.14",
    )


def hidden_already_sealed() -> Refusal:
    return Refusal(
        "already_sealed",
        "The round has other hidden checks sealed, and they stand.",
        remedy="`launchpad hidden seal --replace` replaces them.",
        rule="8.1",
    )


def no_hidden_checks(round: str) -> NotFound:
    return NotFound(
        "no_hidden_checks",
        f"No hidden checks are sealed for round {round}.",
        remedy="`launchpad hidden seal` seals some, while a round is open for entries.",
        rule="8.1",
    )


def not_the_creator(creator: str, pod: str) -> Forbidden:
    return Forbidden(
        "not_the_creator",
        f"Only {creator}, who launched {pod}, may do this.",
        remedy="Use the key of one of the creator's agents.",
        rule="2.12",
    )
