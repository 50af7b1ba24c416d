"""What an installer is given. It never sees a file of the commit's, only our rewriting of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from launchpad import limits
from launchpad.errors import Invalid
from launchpad.gate.archives import Member
from launchpad.git.repo import Repo
from launchpad.git.trees import TreeFile

MANIFEST_BYTES = 16 * limits.MIB
PACKAGES = 5_000
# The exit code of an install script whose download failed, for whatever reason.
DOWNLOAD_FAILED = 75


@dataclass(frozen=True)
class Recipe:
    program: str
    folder: str  # What it makes.
    script: str
    files: list[Member]
    blames_registry: Callable[[str], bool]  # Reads the log of a failed download.
    tools: Callable[[], Iterable[Member]] = list


@dataclass(frozen=True)
class Manifests:
    """The files at the top of a commit."""

    repo: Repo
    files: list[TreeFile]

    def read(self, *names: str) -> tuple[str, str] | None:
        """Return the name and text of the first of these files that exists."""
        for name in names:
            if file := next((file for file in self.files if file.path == name), None):
                if file.is_link or file.size > MANIFEST_BYTES:
                    raise refused(f"{name} is a link, or over {MANIFEST_BYTES // limits.MIB} MiB.")
                content = self.repo.run("cat-file", "blob", file.blob)
                return name, content.decode("utf-8-sig", errors="replace")
        return None


def refused(message: str, remedy: str = "") -> Invalid:
    return Invalid("bad_dependencies", message, remedy=remedy)
