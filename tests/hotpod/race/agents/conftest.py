import threading
from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import pytest

from hotpod.race.agents.copies import agent_copy
from hotpod.race.agents.running import run_agent
from hotpod.race.agents.specs import parse_agent
from launchpad.gate.environments.setup import set_up
from launchpad.gate.runners.local import LocalRunner
from launchpad.gate.suite.spec import Environment, Suite
from launchpad.git.repo import Repo, scratch_repo
from tests.support.git import make_repo

FILES = {"sums.py": "one\n", "docs/a.md": "a\n", ".gitignore": "*.log\n"}
NO_DEPENDENCIES = Environment()


class Entrant:
    """One agent's copy of a checkout, with a gate that passes once the file `done` exists."""

    def __init__(self, stack, checkout, logs, environment, runner):
        self.checkout, self.logs, self.stop = checkout, logs, threading.Event()
        self.head = Repo(checkout).resolve("HEAD")
        self.source = stack.enter_context(scratch_repo(Repo(checkout)))
        suite = Suite(environment, (), ())
        setup = set_up(Repo(checkout), self.head, self.head, runner, suite, logs)
        self.copy = stack.enter_context(
            agent_copy(self.source, self.head, setup, lambda tree: self.gate(tree))
        )

    def gate(self, tree):
        return "done" in self.changes(tree), f"The gate saw {sorted(self.changes(tree))}."

    def run(self, agent, task="The task.", timeout=60, private=()):
        spec = parse_agent(agent, self.checkout)
        return run_agent(
            spec, task, self.copy, self.logs, timeout=timeout, stop=self.stop, private=private
        )

    def does(self, command):
        """Run a shell command as the agent, require that it succeeds, and return its output."""
        assert self.run(f"mine=set -e; {command}").ending == "finished", self.log
        return self.log

    @property
    def log(self):
        return (self.logs / "agent.log").read_text()

    def changes(self, tree=None):
        """Return A, M, D or T for each path that differs from HEAD."""
        tree = tree or self.copy.snapshot()
        said = self.source.text("diff-tree", "-r", "-z", "--name-status", self.head, tree)
        listed = said.split("\0")
        return dict(zip(listed[1::2], listed[::2], strict=False))


@pytest.fixture
def checkout(tmp_path):
    return make_repo(tmp_path / "checkout", FILES).path


@pytest.fixture
def enter(checkout, tmp_path):
    with ExitStack() as stack:
        yield lambda folder=checkout, environment=NO_DEPENDENCIES, runner=None: Entrant(
            stack, folder, Path(mkdtemp(dir=tmp_path)), environment, runner or LocalRunner()
        )


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Return a function that puts a shell script first on PATH."""
    folder = tmp_path / "programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=":")

    def add(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)

    return add
