"""Runs a race's agents side by side, and keeps each one's work on a branch as soon as it ends."""

import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

from django.db import connection
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from hotpod.race.agents.copies import Copy, agent_copy
from hotpod.race.agents.running import STOPPED, run_agent
from hotpod.race.agents.specs import AgentSpec
from hotpod.race.base import Base
from hotpod.race.models import Attempt, Result
from launchpad.cli.output import tell
from launchpad.errors import Problem
from launchpad.gate.run import GateRun, explain_failure, run_gate
from launchpad.text import printable

SIGNAL_SECONDS = 1
RESULTS = {"crashed": Result.CRASHED, "timeout": Result.TIMEOUT, "stopped": Result.TIMEOUT}


@dataclass
class Work:
    base: Base
    pod: str
    task: str
    title: str
    timeout: float
    logs: Path
    stop: threading.Event = field(default_factory=threading.Event)
    _passes: dict[str, GateRun] = field(default_factory=dict)

    def run(self, attempts: Mapping[Attempt, AgentSpec]) -> dict[Attempt, str]:
        """Return the tree of each agent that finished with a change. Ctrl-C stops the others."""
        columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
        console = Console(stderr=True)
        progress = Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        with progress, ThreadPoolExecutor(len(attempts)) as pool:
            futures = {
                attempt: pool.submit(self._attempt, attempt, spec, progress)
                for attempt, spec in attempts.items()
            }
            try:
                wait(futures.values())
            except KeyboardInterrupt:
                self.stop.set()
                tell("Stopping the agents, and scoring those that finished. Ctrl-C skips that.")
        return {attempt: tree for attempt, future in futures.items() if (tree := future.result())}

    def gate(self, tree: str) -> GateRun:
        """Run the gate on an agent's files, unless the agent has just seen these pass it."""
        if tree in self._passes:
            return self._passes[tree]
        base = self.base
        commit = base.entry_of(tree)
        return run_gate(
            base.repo,
            project=self.pod,
            round=1,
            base=base.commit,
            commit=commit,
            runner=base.runner,
        )

    def _gate_for_agent(self, tree: str) -> tuple[bool, str]:
        run = self.gate(tree)
        if run.transcript.passed:
            self._passes[tree] = run
        verdict = f"The gate's result: {run.transcript.result}."
        return run.transcript.passed, "\n".join([*explain_failure(run), verdict])

    def _attempt(self, attempt: Attempt, spec: AgentSpec, progress: Progress) -> str | None:
        base, logs, tree = self.base, self.logs / attempt.label, None
        line = progress.add_task(f"{attempt.label} is working")
        logs.mkdir(parents=True, exist_ok=True)
        try:
            with agent_copy(base.repo, base.head, base.setup, self._gate_for_agent) as copy:
                run = run_agent(spec, self.task, copy, logs, timeout=self.timeout, stop=self.stop)
                attempt.seconds, attempt.tokens = round(run.seconds, 1), run.tokens
                attempt.cost_usd, attempt.was_stopped = run.cost_usd, run.ending == "stopped"
                if run.ending in RESULTS:
                    attempt.result, attempt.detail = RESULTS[run.ending], printable(run.detail)
                tree = self._keep(attempt, copy)
            if not (tree or attempt.result):
                attempt.result = Result.NO_CHANGE
        except Problem as problem:
            attempt.result, attempt.detail = Result.CRASHED, printable(problem.message)
            # Ctrl-C also ends the git that makes a copy, perhaps before this process sees it.
            if attempt.seconds is None and self.stop.wait(SIGNAL_SECONDS):
                attempt.result, attempt.detail = RESULTS["stopped"], STOPPED
                attempt.was_stopped = True
        attempt.save()
        connection.close()
        progress.remove_task(line)
        ending = "stopped" if attempt.was_stopped else attempt.result or "finished"
        tell(
            f"{attempt.label}: {ending}{f', on branch {attempt.branch}' if attempt.branch else ''}."
        )
        return None if attempt.result else tree

    def _keep(self, attempt: Attempt, copy: Copy, *, may_retry: bool = True) -> str | None:
        """Put an agent's change on its branch, finished or not. Return its tree, if it has one."""
        base, branch = self.base, f"race-{attempt.race.number}-{attempt.label.lower()}"
        try:
            if (tree := copy.snapshot()) == base.repo.tree_id(base.head):
                return None
            attempt.change = base.size_of(tree)
            base.keep_on_branch(tree, branch, self.title)
        except Problem:
            if not may_retry:
                raise
            return self._keep(attempt, copy, may_retry=False)  # Ctrl-C also reaches a running git.
        attempt.branch = branch
        return tree
