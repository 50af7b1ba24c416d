"""Where what a replay states differs from what it should."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from launchpad.cogolf.caps import cut

SHOWN_CHARACTERS = 80


class Difference(NamedTuple):
    place: str
    fault: str


def differences(place: str, stated: Any, due: Any, source: str) -> Iterator[Difference]:
    """Compare JSON as the game does: numbers by value, and no boolean equal to a number."""
    if isinstance(stated, dict) and isinstance(due, dict) and stated.keys() == due.keys():
        for key in due:
            yield from differences(f"{place}.{key}", stated[key], due[key], source)
    elif isinstance(stated, list) and isinstance(due, list) and len(stated) == len(due):
        for index, (one, other) in enumerate(zip(stated, due, strict=True)):
            yield from differences(f"{place}[{index}]", one, other, source)
    elif stated != due or isinstance(stated, bool) != isinstance(due, bool):
        yield Difference(place, f"it is {shown(stated)}, but {source} it {shown(due)}")


def shown(value: Any) -> str:
    return cut(json.dumps(value, ensure_ascii=False), SHOWN_CHARACTERS)
