"""Players: programs that read observations and write submissions, one line of JSON each."""

import json
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from launchpad.gate.archives import Member, archive_of
from launchpad.gate.supervisor import Delivery

BASELINE = "literalist"
BUILT_IN = (BASELINE, "pedant")

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Program:
    """A command, and all that its sandbox holds."""

    command: list[str]
    files: Sequence[Delivery]


def in_work(members: Sequence[Member]) -> list[Delivery]:
    return [Delivery(archive_of(members), "/work", as_entry=True)]


@cache
def playbook(name: str) -> dict[str, Any]:
    return tomllib.loads((_HERE / f"{name}.toml").read_text(encoding="utf-8"))


def built_in(name: str) -> Program:
    files = [
        Member("player.py", (_HERE / "playbook_player.py").read_bytes()),
        Member("playbook.json", json.dumps(playbook(name)).encode()),
    ]
    return Program(["python3", "-S", "player.py"], in_work(files))
