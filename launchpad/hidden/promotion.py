"""Making a round's hidden checks part of a later round's checks (rule 8.8)."""

import json
from pathlib import Path
from typing import Any

from launchpad.errors import Refusal
from launchpad.gate.checks import Check, CheckFile, check_path
from launchpad.gate.hidden_checks import HiddenChecks, own_check_path
from launchpad.gate.hidden_suite import protecting
from launchpad.git.worktree import Worktree
from launchpad.hidden.revealed import write_hidden
from launchpad.starters.check_files import check_files
from launchpad.starters.required import Required
from launchpad.starters.rounds import checks_in


def promote(checkout: Worktree, hidden: HiddenChecks, round: int, into: int) -> list[str]:
    """Write and stage their files, and have round `into` run them. Return the paths."""
    _require_nothing_lost(checkout, hidden)
    checks = checks_in(checkout.path)
    is_own_check = own_check_path(round) in hidden.files
    if not is_own_check and round not in checks:
        raise Refusal(
            "no_checks",
            f"These files need the check of round {round}, which is not in this checkout.",
            remedy=f"Restore {check_path(round)} with git, and promote them again.",
        )
    is_suite = not is_own_check and checks[round].suite
    if into in checks and not (is_suite and checks[into].suite):
        raise Refusal(
            "already_there",
            f"Round {into} has a check already, and nothing is overwritten.",
            remedy=f"Move {check_path(into)} away, promote them, and add its tests again.",
        )
    write_hidden(hidden, checkout.path)
    if is_suite:
        written = _add_to_suite(checkout.path, hidden, checks.get(into, checks[round]), into)
    else:
        written = _move_script(checkout.path, hidden, round, into)
    paths = list(dict.fromkeys([*hidden.files, *written]))
    checkout.run("add", "--force", "--", *paths)  # Sealing had git pass over them.
    return paths


def _add_to_suite(folder: Path, hidden: HiddenChecks, model: Check, into: int) -> list[str]:
    """Add the hidden tests to those that round `into` asks for. The winner may fail them."""
    model = protecting(model, hidden.files)
    assert model.suite
    asked = {*hidden.tests, *(model.asked if model.round == into else ())}
    passing = set(model.tests or []) - asked if model.round == into else set()
    left_out = {name: why for name, why in model.left_out.items() if name not in hidden.tests}
    files = check_files(into, model.suite, Required(asked, passing, left_out), model)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return list(files)


def _move_script(folder: Path, hidden: HiddenChecks, round: int, into: int) -> list[str]:
    own, paths = folder / own_check_path(round), [own_check_path(round)]
    if not own.exists():
        # The winner may fail the round's check with these files, and an earlier round's check
        # has to pass on the base. So the whole check moves to the later round.
        _write(own, _keys_of(folder / check_path(round)))
        (folder / check_path(round)).unlink()
        paths.append(check_path(round))
    keys = _keys_of(own)
    if keys.get("tests"):
        _write(own, keys := keys | {"tests": list(dict.fromkeys(keys["tests"] + hidden.tests))})
    _write(folder / check_path(into), keys)
    return [*paths, check_path(into)]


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
