"""Puts a suite's environment together from those of its ecosystems."""

from dataclasses import dataclass
from pathlib import Path

from launchpad.gate.environments import go, node, python, rust
from launchpad.gate.environments.layers import Installed, Layers, exports
from launchpad.gate.environments.project import Project
from launchpad.gate.environments.sides import Sides, Tree
from launchpad.gate.sandbox import Runner
from launchpad.gate.suite.spec import Environment, Suite
from launchpad.gate.supervisor import Delivery
from launchpad.git.repo import Repo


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
        return f"export PYTHONPATH=/launchpad/python\n{own}"

    @property
    def locks(self) -> dict[str, str]:
        return {path: text for part in self.parts for path, text in part.locks.items()}

    def deliveries(self, tree: Tree) -> list[Delivery]:
        return [source.delivery() for part in self.parts for source in part.sources] + [
            tree.delivery()
        ]


def set_up(repo: Repo, base: str, commit: str, runner: Runner, suite: Suite, folder: Path) -> Setup:
    """Raises a Refusal, whose code is the reason, when the environment cannot be had."""
    wanted = suite.environment
    cutoff = repo.text("show", "--no-patch", "--no-show-signature", "--format=%cI", base)
    layers = Layers(runner.lending(toolchains(wanted)), cutoff, suite.from_base)
    sides = Sides(layers, suite, Project(repo, base), Project(repo, commit), folder)
    parts = [
        wanted.node and node.install(sides, wanted.node),
        wanted.python and python.install(sides, wanted.python),
        wanted.go and go.install(sides, wanted.go),
        wanted.rust and rust.install(sides, wanted.rust),
    ]
    return Setup(sides, [part for part in parts if part])


def toolchains(wanted: Environment) -> dict[str, str]:
    found = {
        "python3": wanted.python.versions if wanted.python else None,
        "go": "" if wanted.go else None,
        "cargo": wanted.rust.channel if wanted.rust else None,
    }
    return {program: version for program, version in found.items() if version is not None}
