"""How a Go project is tested."""

import re
import shlex

from launchpad.gate.environments.project import Project, joined
from launchpad.gate.suite.spec import Environment, GoSpec
from launchpad.starters.stacks.plan import Plan, named_steps

OLDEST_IMAGE = 24


def is_used(project: Project) -> bool:
    return "go.mod" in project or "go.work" in project


def plans(project: Project) -> list[Plan]:
    folders = re.findall(r"(?m)^\s*(?:use\s+)?(\.[\w./-]*)\s*$", project.text("go.work")) or ["."]
    command = shlex.join(["go", "test", *(f"./{joined(folder, '...')}" for folder in folders)])
    steps = named_steps([("go test", command)] if project.named("*_test.go") else [])
    asked = re.findall(r"(?m)^go 1\.(\d+)", project.text("go.mod") + project.text("go.work"))
    image = f"golang:1.{max([OLDEST_IMAGE, *map(int, asked)])}"
    return [Plan(Environment(go=GoSpec()), steps, ("*_test.go", "testdata", "/go.work"), image)]
