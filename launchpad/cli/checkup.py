"""What the two `doctor` commands share."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from launchpad.errors import MachineFault, Problem
from launchpad.git.repo import Repo


class Finding(NamedTuple):
    name: str
    is_healthy: bool
    detail: str
    code: str = ""
    remedy: str = ""

    def __str__(self) -> str:
        mark = "ok" if self.is_healthy else "FAULT"
        return f"{mark:<6}{self.name}: {self.detail} {self.remedy}".strip()


def examine(checks: Mapping[str, Callable[[], str]]) -> Iterator[Finding]:
    """Run each check and yield its finding. A check returns what it found, or raises."""
    for name, check in checks.items():
        try:
            yield Finding(name, True, check())
        except Problem as problem:
            yield Finding(name, False, problem.message, problem.code, problem.remedy)
        except Exception as error:  # Whatever one service throws, the others are still examined.
            yield Finding(name, False, repr(error), "system_error")


def git_version(oldest: tuple[int, int]) -> str:
    version = Repo(Path()).text("version").split()[2]
    if tuple(map(int, version.split(".")[:2])) < oldest:
        remedy = f"Install {oldest[0]}.{oldest[1]} or later."
        raise MachineFault("old_git", f"git {version} is too old.", remedy=remedy)
    return version
