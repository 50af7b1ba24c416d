"""Puts a suite's environment together from those of its ecosystems."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from launchpad.errors import Refusal
from launchpad.gate.dependencies.network import for_entry
from launchpad.gate.environments import go, node, python, rust
from launchpad.gate.environments.layers import Installed, Layers, exports
from launchpad.gate.environments.project import Project
from launchpad.gate.environments.sides import Sides, Tree
from launchpad.gate.sandbox import Runner
from launchpad.gate.suite.spec import Environment, Suite
from launchpad.gate.supervisor import Delivery
from launchpad.git.repo import Repo

ECOSYSTEMS = {"node": node, "python": python, "go": go, "rust": rust}
# With these, Python and Node count only the sandbox's CPUs.
PINS = {"PYTHONPATH": "/launchpad/python", "NODE_OPTIONS": "--require /launchpad/preload.cjs"}


@dataclass(frozen=True)
class Setup:
    sides: Sides
    parts: list[Installed]

    @property
    def runner(self) -> Runner:
        return self.sides.layers.runner

    @property
    def prelude(self) -> str:
        """Return the shell lines that put a command in the environment."""
        own = "".join(exports(part.variables, part.path) for part in self.parts)
        return exports(PINS) + own

    @property
    def locks(self) -> dict[str, str]:
        return {path: text for part in self.parts for path, text in part.locks.items()}

    def deliveries(self, tree: Tree) -> list[Delivery]:
        return [source.delivery() for part in self.parts for source in part.sources] + [
            tree.delivery()
        ]


def set_up(repo: Repo, base: str, commit: str, runner: Runner, suite: Suite, folder: Path) -> Setup:
    """Raises a Refusal, whose code is the reason, when the environment cannot be had."""
    cutoff = repo.text("show", "--no-patch", "--no-show-signature", "--format=%cI", base)
    layers = Layers(runner.lending(toolchains(suite.environment)), cutoff, suite.from_base)
    sides = Sides(layers, suite, Project(repo, base), Project(repo, commit), folder)

    def show_registries_work() -> None:
        _install(replace(sides, entry=sides.base))
        for name, ecosystem in ECOSYSTEMS.items():
            if getattr(suite.environment, name):
                with suppress(Refusal):  # That there is no such package is an answer.
                    ecosystem.look_up(layers, f"launchpad-{secrets.token_hex(8)}")

    return Setup(sides, for_entry(partial(_install, sides), show_registries_work))


def _install(sides: Sides) -> list[Installed]:
    specs = {name: getattr(sides.suite.environment, name) for name in ECOSYSTEMS}
    return [ECOSYSTEMS[name].install(sides, spec) for name, spec in specs.items() if spec]


def toolchains(wanted: Environment) -> dict[str, str]:
    found = {
        "python3": wanted.python.versions if wanted.python else None,
        "go": "" if wanted.go else None,
        "cargo": wanted.rust.channel if wanted.rust else None,
    }
    return {program: version for program, version in found.items() if version is not None}
