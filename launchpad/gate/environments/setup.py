"""Puts a suite's environment together from those of its ecosystems."""

import secrets
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

from launchpad.errors import Refusal
from launchpad.gate.dependencies.network import RegistryFault
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.environments import go, node, python, rust
from launchpad.gate.environments.layers import Installed, Layers, exports
from launchpad.gate.environments.project import Project
from launchpad.gate.environments.sides import Sides, Tree
from launchpad.gate.sandbox import Runner
from launchpad.gate.suite.spec import Environment, Suite
from launchpad.gate.supervisor import Delivery
from launchpad.git.repo import Repo

ECOSYSTEMS = {"node": node, "python": python, "go": go, "rust": rust}
MOST_LOOK_UPS = 3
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
    """Install the entry's environment. Raise a Refusal, whose code is the reason, if that fails."""
    cutoff = repo.text("show", "--no-patch", "--no-show-signature", "--format=%cI", base)
    layers = Layers(runner.lending(toolchains(suite.environment)), cutoff, suite.from_base)
    sides = Sides(layers, suite, Project(repo, base), Project(repo, commit), folder)
    with suppress(RegistryFault):
        return Setup(sides, _install(sides))
    try:
        return Setup(sides, _install(sides))
    except RegistryFault as fault:
        _confirm_registry_fault(sides, fault.log)
        lead = "The entry's packages could not be fetched in two tries, though the registry answers"
        raise refused(f"{lead}:\n{fault.log_end}") from None


def _ecosystems(environment: Environment) -> list[tuple[ModuleType, Any]]:
    """Return the module and the settings of each ecosystem that the suite uses."""
    specs = {module: getattr(environment, name) for name, module in ECOSYSTEMS.items()}
    return [(module, spec) for module, spec in specs.items() if spec]


def _install(sides: Sides) -> list[Installed]:
    return [module.install(sides, spec) for module, spec in _ecosystems(sides.suite.environment)]


def _confirm_registry_fault(sides: Sides, log: str) -> None:
    """Raise RegistryFault if a registry also fails requests that the gate writes itself.

    An entry's manifest can make a tool print anything, or run for ever, so the log proves nothing.
    The gate asks for the base's packages, a made-up one, and those that the log says failed."""
    _install(replace(sides, entry=sides.base))
    for module, _ in _ecosystems(sides.suite.environment):
        failed = list(dict.fromkeys(module.FAILED_PACKAGE.findall(log)))[:MOST_LOOK_UPS]
        for package in [module.MADE_UP_PACKAGE.format(secrets.token_hex(8)), *failed]:
            with suppress(Refusal):  # That there is no such package is an answer.
                module.look_up(sides.layers, package)


def toolchains(wanted: Environment) -> dict[str, str]:
    """Return the programs that the local runner must lend, each with the versions that fit."""
    found = {
        "python3": wanted.python.versions if wanted.python else None,
        "go": "" if wanted.go else None,
        "cargo": wanted.rust.channel if wanted.rust else None,
    }
    return {program: version for program, version in found.items() if version is not None}
