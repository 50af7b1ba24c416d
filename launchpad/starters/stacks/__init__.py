"""Guesses, from a project's files alone, how it is installed and tested."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, product

from launchpad.errors import Refusal, WrongUsage
from launchpad.gate.environments.project import Project, joined
from launchpad.gate.protection import is_from_base
from launchpad.gate.suite.spec import Environment
from launchpad.starters.stacks import go, node, python, rust
from launchpad.starters.stacks.plan import Plan, named_steps, words_of

STACKS = {"python": python, "node": node, "go": go, "rust": rust}
PLANS_TRIED = 6

_TEST_FOLDER = re.compile(
    r"(?i)_*(unit_?|integration_?|type_?|typing_)?(tests?|specs?|t|e2e)_*|test-d"
)
_DATA_FOLDER = re.compile(
    r"(?i)_*(test[-_]?(data|files|cases)|fixtures?|(prod_)?snapshots?|mocks_+|golden|expected)_*"
)
_DATA_FILES = ("*.golden", "*.expected", "*.snap")
_RUNNERS = {"make": ("/Makefile", "/GNUmakefile", "/makefile"), "just": ("/[Jj]ustfile",)}


def plans_for(project: Project, language: str | None, commands: Sequence[str]) -> list[Plan]:
    """List the ways to try, the likeliest first. `commands` take the place of the project's own."""
    stacks = {
        name: stack.plans(project)
        for name, stack in STACKS.items()
        if language in (None, name) and stack.is_used(project)
    }
    if not commands:
        stacks = {name: plans for name, plans in stacks.items() if plans[0].steps}
        if not stacks:
            raise Refusal(
                "unknown_stack",
                f"No {language or 'Python, Node, Go or Cargo'} tests were found in this project.",
                remedy="Give its test command with --test 'COMMAND'.",
            )
    plans = [_together(each) for each in islice(product(*stacks.values()), 4 * PLANS_TRIED)]
    if commands:
        plans = [_running(plan, commands, project) for plan in plans]
    return [_protecting(plan, project) for plan in dict.fromkeys(plans)][:PLANS_TRIED]


def fitting_image(plan: Plan) -> str | None:
    """Return an image that has what the default one lacks, or None if that one fits."""
    used = [name for name in STACKS if getattr(plan.environment, name)]
    if plan.image and len(used) > 1:
        raise WrongUsage(
            "wrong_usage",
            f"This project uses {' and '.join(used)}, and no usual image has them all.",
            remedy="Give an image or a Dockerfile with --runner, or choose one with --language.",
        )
    return plan.image or None


def _together(plans: Sequence[Plan]) -> Plan:
    specs = {name: spec for plan in plans for name, spec in plan.environment if spec}
    steps = named_steps((step.name, step.run) for plan in plans for step in plan.steps)
    from_base = tuple(dict.fromkeys(pattern for plan in plans for pattern in plan.from_base))
    image = next((plan.image for plan in plans if plan.image), "")
    return Plan(Environment(**specs), steps, from_base, image)


def _running(plan: Plan, commands: Sequence[str], project: Project) -> Plan:
    words = {word for command in commands for word in words_of(command)}
    runners = [path for word in sorted(words) for path in _RUNNERS.get(word, ())]
    environment = plan.environment
    if spec := environment.python:
        tools = {*spec.packages, *words & {"pytest", "mypy", "ruff", "flake8"}}
        spec = spec.model_copy(update={"packages": tuple(sorted(tools))})
        environment = environment.model_copy(update={"python": spec})
    steps = named_steps((" ".join(command.split())[:200], command) for command in commands)
    return replace(
        plan, environment=environment, steps=steps, from_base=(*plan.from_base, *runners)
    )


def _protecting(plan: Plan, project: Project) -> Plan:
    """Add the project's own test folders and data, and the scripts that its steps run."""
    found = {*_test_folders(project, plan), *(p for p in _DATA_FILES if project.named(p))}
    for step in plan.steps:
        words = words_of(step.run)
        for before, word in zip(["&&", *words], words, strict=False):
            is_run = before in ("&&", "sh", "bash", "-c", "--config", "-r", "--require")
            named_so = re.search(r"test|spec\b", word, re.IGNORECASE)
            if (path := joined(word)) in project and (is_run or named_so) and before != "--check":
                found.add(literally(path))
    more = [
        p for p in sorted(found) if not is_from_base(p.lstrip("/"), (*plan.from_base, *found - {p}))
    ]
    return replace(plan, from_base=(*more, *plan.from_base))


def _test_folders(project: Project, plan: Plan) -> set[str]:
    """Find the test folders, as patterns. A package such as django/test is not one."""
    tests = [path for path in project.files if is_from_base(path, plan.from_base)]
    folders = {path[: slash.start()] for path in project.files for slash in re.finditer("/", path)}
    chosen: set[str] = set()
    passed_over: set[str] = set()
    for folder in folders:
        name = folder.rpartition("/")[2]
        holds_tests = (
            any(path.startswith(f"{folder}/") for path in tests) if "test" in name else False
        )
        is_package = f"{folder}/__init__.py" in project and "/" in folder and name != "tests"
        if _DATA_FOLDER.fullmatch(name) and not is_package:
            chosen.add(folder)
        elif _TEST_FOLDER.fullmatch(name) or (name == "testing" and "/" not in folder):
            by_name = "test" in name or "/" not in folder
            (chosen if holds_tests or (by_name and not is_package) else passed_over).add(folder)
    shared = {folder.rpartition("/")[2] for folder in passed_over}
    outermost = {f for f in chosen if not any(f.startswith(f"{other}/") for other in chosen)}
    names = [folder.rpartition("/")[2] for folder in outermost]
    return {
        name if names.count(name) > 1 and name not in shared else literally(folder)
        for folder, name in zip(outermost, names, strict=True)
    }


def literally(path: str) -> str:
    """Return the `fromBase` pattern that matches this path alone."""
    return "/" + re.sub(r"([*?[])", r"[\1]", path)
