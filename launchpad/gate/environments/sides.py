"""The base and the entry of one run, from which each ecosystem makes its environment."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path

from launchpad.canonical import sha256
from launchpad.gate.archives import Member, committed, write_archive
from launchpad.gate.environments.layers import Layers
from launchpad.gate.environments.project import Project
from launchpad.gate.protection import base_settings, new_rust_modules, work_files
from launchpad.gate.suite.spec import Suite
from launchpad.gate.supervisor import Delivery
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile


@dataclass(frozen=True)
class Tree:
    """A project's files for /work. They are packed when a sandbox first needs them."""

    repo: Repo
    folder: Path
    files: list[TreeFile]
    replaced: Mapping[str, bytes] = field(default_factory=dict)

    @cached_property
    def key(self) -> str:
        listed = sorted((file.path, file.mode, file.blob) for file in self.files)
        return sha256(ascii((listed, sorted(self.replaced.items()))).encode())

    def delivery(self) -> Delivery:
        if not (path := self.folder / f"{self.key}.tar").exists():
            with path.open("wb") as target:
                write_archive(target, self.members())
        return Delivery(path, "/work", as_entry=True)

    def members(self, paths: set[str] | None = None) -> Iterator[Member]:
        files = [f for f in self.files if f.path not in self.replaced]
        replaced = [Member(*each) for each in self.replaced.items()]
        if paths is not None:
            files = [file for file in files if file.path in paths]
            replaced = [member for member in replaced if member.path in paths]
        return chain(committed(self.repo, files), replaced)

    @cached_property
    def paths(self) -> list[str]:
        """List its files, without links."""
        return sorted({file.path for file in self.files if not file.is_link} | self.replaced.keys())

    def overlaid(self, files: Mapping[str, bytes]) -> "Tree":
        return replace(self, replaced={**self.replaced, **files})


@dataclass(frozen=True)
class Sides:
    layers: Layers
    suite: Suite
    base: Project
    entry: Project
    folder: Path

    def as_committed(self, project: Project) -> Tree:
        return Tree(project.repo, self.folder, self._files(project, ()))

    @cached_property
    def as_tested(self) -> Tree:
        """Return the entry's files, with the base's tests and test settings."""
        files = self._files(self.entry, self.suite.from_base)
        files += new_rust_modules(self.base, self.entry, self.suite.from_base)
        return Tree(self.entry.repo, self.folder, files, base_settings(self.base, self.entry))

    def _files(self, project: Project, from_base: tuple[str, ...]) -> list[TreeFile]:
        base, own = list(self.base.files.values()), list(project.files.values())
        return work_files(base, own, (*from_base, "node_modules"))
