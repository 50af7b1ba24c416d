"""What check.json says about an adopted suite."""

import re
from dataclasses import dataclass
from typing import Annotated, Literal

from packaging.specifiers import SpecifierSet
from pydantic import AfterValidator, Field

from launchpad.gate.transcript import WITHOUT_NUL, CamelDocument, Name

Command = Annotated[str, Field(max_length=10_000), WITHOUT_NUL]
Framework = Literal[
    "pytest", "unittest", "vitest", "jest", "mocha", "node:test", "ava", "go", "cargo"
]
# The lengths are outside the patterns, since pydantic takes 50 ms to compile a counted \w.
_Version = Annotated[str, Field(max_length=100, pattern=r"^[\w.+!-]*$")]
_Versions = Annotated[str, AfterValidator(lambda text: str(SpecifierSet(text)))]


class Step(CamelDocument):
    name: Name
    run: Annotated[Command, Field(min_length=1)]
    framework: Framework | None = None  # With it, the gate plants tests that must fail.


class PythonSpec(CamelDocument):
    versions: _Versions = ""
    projects: tuple[Name, ...] = ()  # The folders that are built and installed.
    extras: tuple[Name, ...] = ()
    groups: tuple[Name, ...] = ()
    requirement_files: tuple[Name, ...] = ()
    packages: tuple[Name, ...] = ()
    project_version: _Version = ""  # For a build that would ask git, which a sandbox lacks.


class NodeSpec(CamelDocument):
    manager: Annotated[str, Field(max_length=56, pattern=r"^(npm|(pnpm|yarn)@\d[\w.-]*)$")]


class GoSpec(CamelDocument):
    pass


class RustSpec(CamelDocument):
    channel: _Version = ""


class Environment(CamelDocument):
    python: PythonSpec | None = None
    node: NodeSpec | None = None
    go: GoSpec | None = None
    rust: RustSpec | None = None


@dataclass(frozen=True)
class Suite:
    """All that decides how the tests run. Rounds with an equal suite share one run of it."""

    environment: Environment
    steps: tuple[Step, ...]
    from_base: tuple[str, ...]
    unguarded: tuple[str, ...] = ()

    @property
    def words(self) -> set[str]:
        return {word for step in self.steps for word in words_in(step.run)}


def words_in(command: str) -> set[str]:
    """Return the words that could name a program or a script."""
    return set(re.findall(r"[\w:.-]+", command))
