"""Making a round's hidden checks part of a later round's checks (rule 8.8)."""

import json
from pathlib import Path
from typing import Any

from launchpad.errors import Refusal
from launchpad.gate.checks import CheckFile, check_path
from launchpad.gate.hidden_checks import HiddenChecks, own_check_path
from launchpad.git.worktree import Worktree
from launchpad.hidden.revealed import write_hidden


def promote(checkout: Worktree, hidden: HiddenChecks, round: int, into: int) -> list[str]:
    """Write and stage their files, and have round `into` run them. Return the paths."""
    _require_nothing_lost(checkout, hidden)
    if (later := checkout.path / check_path(into)).exists():
        raise Refusal(
            "already_there",
            f"Round {into} has a check already, and nothing is overwritten.",
            remedy=f"Move {later} away, promote them, and add its tests again.",
        )
    write_hidden(hidden, checkout.path)
    own, paths = checkout.path / own_check_path(round), [*hidden.files, own_check_path(round)]
    if not own.exists():
        # The winner may fail the round's check with these files, and an earlier round's check
        # has to pass on the base. So the whole check moves to the later round.
        _write(own, _keys_of(checkout.path / check_path(round)))
        (checkout.path / check_path(round)).unlink()
        paths.append(check_path(round))
    keys = _keys_of(own)
    if keys.get("tests"):
        _write(own, keys := keys | {"tests": list(dict.fromkeys(keys["tests"] + hidden.tests))})
    _write(later, keys)
    paths = list(dict.fromkeys([*paths, check_path(into)]))
    checkout.run("add", "--force", "--", *paths)  # Sealing had git pass over them.
    return paths


def _require_nothing_lost(checkout: Worktree, hidden: HiddenChecks) -> None:
    for path, file in hidden.files.items():
        here = checkout.path / path
        differs = here.is_file() and here.read_bytes() != file.content
        if differs and checkout.text("status", "--porcelain", "--ignored", "--", path):
            raise Refusal(
                "already_there",
                f"{here} has changes that are not committed, and nothing is overwritten.",
                remedy="Commit it, or move it away.",
            )


def _keys_of(file: Path) -> dict[str, Any]:
    CheckFile.parse(file.read_bytes(), str(file))
    return dict(json.loads(file.read_bytes()))


def _write(file: Path, keys: dict[str, Any]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(keys, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
