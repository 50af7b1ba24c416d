"""Gives one round the tests that no earlier round has, and keeps the earlier rounds passable."""

from dataclasses import replace
from pathlib import Path

from launchpad.errors import Refusal
from launchpad.gate.checks import Check, check_path
from launchpad.gate.pod_folder import read_check_in, rounds_in
from launchpad.gate.suite.results import ANY_FILE, file_of
from launchpad.gate.suite.running import STEP
from launchpad.gate.suite.verdict import whole_file
from launchpad.starters.adopting import Adoption
from launchpad.starters.check_files import check_files
from launchpad.starters.required import FLAKY, TEMPORARY, Required


def checks_in(folder: Path) -> dict[int, Check]:
    return {round: read_check_in(folder, round) for round in rounds_in(folder)}


def model_for(checks: dict[int, Check], round: int) -> Check | None:
    """Return the adopted check that a round goes on from: its own, or the latest before it."""
    # A check that an earlier version adopted has a script, and takes its tests from the base.
    adopted = [c for c in checks.values() if c.round <= round and (c.suite or c.from_base)]
    if round in checks and checks[round] not in adopted:
        raise Refusal(
            "no_adopted_suite",
            f"Round {round} has a check of its own, which is not overwritten.",
            remedy=f"To adopt the project's tests for it, first remove {check_path(round)}.",
        )
    return adopted[-1] if adopted else None


def round_files(
    checks: dict[int, Check], round: int, adoption: Adoption
) -> tuple[Required, dict[str, str]]:
    """Return what the round requires, and its files with those of the earlier rounds."""
    model = model_for(checks, round)
    lasting = {
        n: why for c in checks.values() for n, why in c.left_out.items() if why not in TEMPORARY
    }
    found = adoption.required.without(lasting)
    files: dict[str, str] = {}
    taken: set[str] = set()
    for check in checks.values():
        if check.suite and check.round < round:
            kept = _still_there(check, adoption)
            suite = adoption.suite if model and check.suite == model.suite else check.suite
            files |= check_files(check.round, suite, kept, check)
            taken |= kept.asked | kept.passing
        elif check.suite and check.round > round:
            taken |= set(check.tests or [])
    if model and model.round == round:  # It goes on asking for what it asked.
        unmet = _still_there(model, adoption).asked - found.passing
        left_out = {name: why for name, why in found.left_out.items() if name not in unmet}
        found = replace(found, asked=found.asked | unmet, left_out=left_out)
    left_out = {name: why for name, why in found.left_out.items() if name not in taken}
    own = Required(found.asked, found.passing - taken, left_out)
    if not own.asked | own.passing:
        raise Refusal(
            "no_new_tests",
            "Every test of the suite already belongs to another round.",
            remedy=f"Add tests for what round {round} asks, and commit them.",
        )
    return own, files | check_files(round, adoption.suite, own, model)


def _still_there(check: Check, adoption: Adoption) -> Required:
    """Return a check's tests without those that are gone or flaky now, or that stopped passing."""
    results, found = adoption.results, adoption.required
    unloaded = {whole_file(name) for name in found.asked} | results.unloaded
    kept = Required(left_out=dict(check.left_out))
    for name in check.tests or []:
        file = whole_file(name)
        if unloaded & {ANY_FILE, file_of(name) if file is None else file} or (
            file == ANY_FILE and results.unloaded
        ):
            names = {name}
        elif file is not None:  # The file loads now, so its tests' names are known.
            names = {n for n, result in results.tests.items() if file in (ANY_FILE, result.file)}
            names -= found.asked | check.left_out.keys() | {n for n in names if n.startswith(STEP)}
        else:
            names = {name} & results.tests.keys()
        names = {each for each in names if found.left_out.get(each) != FLAKY}
        if name not in check.asked and name in found.left_out:
            continue  # As a lint step is, once a winner has added a test that fails it.
        (kept.asked if name in check.asked else kept.passing).update(names)
    if not kept.asked | kept.passing:
        kept.passing = {name for name in found.passing if name.startswith(STEP)}
    return kept
