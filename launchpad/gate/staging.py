"""The files that a sandbox gets: the entry's tree, the base's checks, and their dependencies."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from launchpad.errors import Invalid, MachineFault, Refusal
from launchpad.gate.archives import LINK, Member, committed, write_archive
from launchpad.gate.checks import POD_FOLDER
from launchpad.gate.dependencies import Manifests, Recipe, install, recipes
from launchpad.gate.dependencies.recipe import refused
from launchpad.gate.protection import work_files
from launchpad.gate.sandbox import Runner
from launchpad.gate.supervisor import Delivery
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile, list_files


class Stage:
    """The files for a check's sandbox. Making it raises a Refusal if they cannot be had."""

    def __init__(self, repo: Repo, base: str, commit: str, runner: Runner, folder: Path) -> None:
        self._repo, self._folder = repo, folder
        try:
            self._base, self._entry = list_files(repo, base), list_files(repo, commit)
        except Refusal as refusal:
            raise Invalid("bad_tree", refusal.message) from None
        tools = self._install(runner, self._base, "the base")
        try:
            own = self._install(runner, self._entry, "the entry")
        except MachineFault as fault:
            if fault.code != "program_missing":
                raise
            # Only the entry asks for that installer, and an entry must not escape a verdict.
            raise refused(f"In the entry: {fault.message}", fault.remedy) from None
        self._installed_folders = [recipe.folder for recipe, _ in own]
        self._shared = [
            Delivery(self._archive("pod", self._pod_folder()), f"/work/{POD_FOLDER}"),
            *(Delivery(archive, "/tools") for _, archive in tools),
            *(Delivery(archive, "/work", as_entry=True) for _, archive in own),
        ]
        self._trees: dict[Sequence[str], Path] = {}

    def deliveries(self, from_base: tuple[str, ...] = ()) -> list[Delivery]:
        if from_base not in self._trees:
            files = work_files(self._base, self._entry, from_base, self._installed_folders)
            name = f"tree-{len(self._trees)}"
            self._trees[from_base] = self._archive(name, committed(self._repo, files))
        return [*self._shared, Delivery(self._trees[from_base], "/work", as_entry=True)]

    def _install(
        self, runner: Runner, files: list[TreeFile], whose: str
    ) -> list[tuple[Recipe, Path]]:
        try:
            return [(each, install(runner, each)) for each in recipes(Manifests(self._repo, files))]
        except Invalid as refusal:
            message = f"In {whose}: {refusal.message}"
            raise Invalid(refusal.code, message, remedy=refusal.remedy) from None

    def _archive(self, name: str, members: Iterable[Member]) -> Path:
        path = self._folder / f"{name}.tar"
        with path.open("wb") as target:
            write_archive(target, members)
        return path

    def _pod_folder(self) -> Iterator[Member]:
        # Node looks upwards from a check for these two, and must find the base's first.
        yield Member("node_modules", b"/tools/node_modules", LINK)
        yield Member("package.json", b"{}")
        prefix = f"{POD_FOLDER}/"
        wanted = [file for file in self._base if file.path == "package.json"]
        wanted += [file for file in self._base if file.path.startswith(prefix)]
        for member in committed(self._repo, wanted):
            yield member._replace(path=member.path.removeprefix(prefix))
