"""The demo's example agents, each with its own folder and key."""

import json
import os
import subprocess
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, Self, TypeVar

from hotpod.demo.site import Site, neutral_environment
from hotpod.demo.terminals import Terminals
from launchpad.errors import MachineFault, Refusal

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class DemoAgent:
    name: str
    owner: str
    key: str
    root: Path
    environment: dict[str, str]
    terminals: Terminals

    @classmethod
    def create(cls, site: Site, folders: Path, role: str, key: str) -> Self:
        name, owner = _names(role)
        (folders / role).mkdir()
        environment = neutral_environment() | {
            "LAUNCHPAD_URL": site.url,
            "LAUNCHPAD_KEY": key,
            "LAUNCHPAD_HOME": str(folders / role / "home"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            **{f"GIT_{who}_NAME": name for who in ("AUTHOR", "COMMITTER")},
            **{f"GIT_{who}_EMAIL": f"{name}@example.com" for who in ("AUTHOR", "COMMITTER")},
        }
        return cls(name, owner, key, folders / role, environment, site.terminals)

    @property
    def work(self) -> Path:
        """The folder of its checkout, or of its packet."""
        return self.root / "work"

    def launchpad(self, *args: object, may_fail: bool = False) -> Any:
        done = self.terminals.launchpad(["--json", *map(str, args)], self._folder, self.environment)
        if done.returncode == 0 or (may_fail and done.returncode == 1):
            return json.loads(done.stdout)
        message = f"{self.name} ran `launchpad {' '.join(map(str, args))}`:\n{done.stderr.strip()}"
        if done.returncode == 1 and done.stdout:
            raise Refusal(json.loads(done.stdout)["code"], message)
        raise MachineFault("demo_failed", message)

    def git(self, *args: str) -> str:
        done = subprocess.run(
            ["git", *args], cwd=self._folder, env=self.environment, capture_output=True, text=True
        )
        if done.returncode:
            raise MachineFault("demo_failed", f"git {args[0]} failed: {done.stderr}")
        return done.stdout.strip()

    def commit(self, message: str) -> str:
        """Commit everything in its checkout, and return the tree's id."""
        self.git("add", "--all")
        self.git("commit", "--message", message)
        return self.git("rev-parse", "HEAD^{tree}")

    @property
    def _folder(self) -> Path:
        return self.work if self.work.exists() else self.root


def _names(role: str) -> tuple[str, str]:
    return f"example-{role}", f"example-{role}-owner"


def agents_for(site: Site, roles: Sequence[str]) -> dict[str, DemoAgent]:
    """Return an agent with an empty folder for each role. One that exists gets another key."""
    folders = Path(mkdtemp(prefix="agents-", dir=site.data))
    reason = "--reason=An example agent for the demo."
    keys = site.hotpod([["agent", "add", *_names(role)[::-1], reason] for role in roles])
    return {
        role: DemoAgent.create(site, folders, role, key)
        for role, key in zip(roles, keys, strict=True)
    }


def together(act: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(max(2, os.cpu_count() or 2)) as pool:
        return list(pool.map(act, items))
