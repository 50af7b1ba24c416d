"""Reads the lists of agents that a pod names as its entrants and its judges."""

import re

from launchpad import limits
from launchpad.errors import Invalid
from launchpad.names import clean_name
from launchpad.podfile.fields import unquoted
from launchpad.podfile.findings import quoted

# These words are never read as names, so that an agent called `nobody` or `all` gains nothing.
_ANYONE = {"anyone", "anybody", "any", "all", "everyone", "everybody"}
_NONE = {"none", "nobody", "no one", "no-one", "no", "no judges", "false", "null"}


def parse_judges(text: str) -> tuple[str, ...] | None:
    """Return the names in alphabetical order, or None for anyone."""
    items = re.split("[,;]", text.lower().removeprefix("[").removesuffix("]"))
    names = {" ".join(unquoted(item.strip()).split()).removeprefix("@") for item in items} - {""}
    if not names and "[" not in text:
        raise ValueError("names no agent. Write names, with commas between them.")
    if words := names & (_ANYONE | _NONE):
        if len(names) > 1:
            raise ValueError(f"has {quoted(min(words))} in a list. That word must stand alone.")
        return None if words <= _ANYONE else ()
    if len(names) > limits.NAMED_AGENTS:
        raise ValueError(f"is over the limit of {limits.NAMED_AGENTS} agents.")
    return tuple(_agent_name(name) for name in sorted(names))


def parse_entrants(text: str) -> tuple[str, ...] | None:
    if (names := parse_judges(text)) == ():
        raise ValueError("lets no agent enter. Name at least one, or write `anyone`.")
    return names


def _agent_name(typed: str) -> str:
    try:
        return clean_name(typed, "an agent")
    except Invalid:
        raise ValueError(
            f"has {quoted(typed)}, which cannot be an agent's name. "
            "Put commas between names, as in `ada, bob-2`."
        ) from None
