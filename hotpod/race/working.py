"""Runs a race's agents side by side, and keeps each one's work on a branch as soon as it ends."""

import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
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
from launchpad.gate.run import GateRun, explain_failure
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
    private: Sequence[Path]  # What no agent is to read.
    stop: threading.Event = field(default_factory=threading.Event)
    passes: dict[str, GateRun] = field(default_factory=dict)  # Those that agents saw, by tree.

    def run(self, attempts: Mapping[Attempt, AgentSpec]) -> None:
        """Run the agents, and save each one's attempt as it ends. Ctrl-C stops the others."""
        columns = (SpinnerColumn(), TextColumn("{task.description}"), TimeElapsedColumn())
        console = Console(stderr=True)
        progress = Progress(
            *columns, console=console, transient=True, disable=not console.is_terminal
        )
        with progress, ThreadPoolExecutor(len(attempts)) as pool:
            futures = [pool.submit(self._attempt, *each, progress) for each in attempts.items()]
            try:
                # A signal that another thread receives does not wake this one.
                while wait(futures, SIGNAL_SECONDS / 10).not_done:
                    pass
            except KeyboardInterrupt:
                self.stop.set()
                tell("Stopping the agents, and scoring those that finished. Ctrl-C skips that.")
        for future in futures:
            future.result()

    def _gate_for_agent(self, tree: str) -> tuple[bool, str]:
        run = self.passes.get(tree) or self.base.gate(tree, self.pod)
        if run.transcript.passed:
            self.passes[tree] = run
        verdict = f"The gate's result: {run.transcript.result}."
        return run.transcript.passed, "\n".join([*explain_failure(run), verdict])

    def _attempt(self, attempt: Attempt, spec: AgentSpec, progress: Progress) -> None:
        base, logs = self.base, self.logs / attempt.label
        line = progress.add_task(f"{attempt.label} is working")
        logs.mkdir(parents=True, exist_ok=True)
        try:
            with agent_copy(base.repo, base.head, base.setup, self._gate_for_agent) as copy:
                run = run_agent(
                    spec,
                    self.task,
                    copy,
                    logs,
                    timeout=self.timeout,
                    stop=self.stop,
                    private=self.private,
                )
                attempt.seconds, attempt.tokens = round(run.seconds, 1), run.tokens
                attempt.cost_usd, attempt.was_stopped = run.cost_usd, run.ending == "stopped"
                if run.ending in RESULTS:
                    attempt.result, attempt.detail = RESULTS[run.ending], printable(run.detail)
                self._keep(attempt, copy, logs)
            if not (attempt.tree or attempt.result):
                attempt.result = Result.NO_CHANGE
        except (Problem, OSError) as error:
            attempt.result, attempt.detail = Result.CRASHED, _cause(error)
            # Ctrl-C also ends the git that makes a copy, perhaps before this process sees it.
            if attempt.seconds is None and self.stop.wait(SIGNAL_SECONDS):
                mark_stopped(attempt)
        ending = "stopped" if attempt.was_stopped else attempt.result or "finished"
        attempt.save()
        connection.close()
        progress.remove_task(line)
        tell(
            f"{attempt.label}: {ending}{f', on branch {attempt.branch}' if attempt.branch else ''}."
        )

    def _keep(self, attempt: Attempt, copy: Copy, logs: Path) -> None:
        """Put an agent's change on its branch, finished or not. Failing that, keep its files."""
        try:
            with suppress(Problem):  # Ctrl-C also reaches a running git.
                return self._commit(attempt, copy)
            self._commit(attempt, copy)
        except (Problem, OSError) as error:
            place = copy.rescue(logs / "files")
            attempt.result = Result.CRASHED
            attempt.detail = (
                f"Its files could not be committed, and are in {place}. {_cause(error)}"
            )
            tell(f"{attempt.label}: {attempt.detail}")

    def _commit(self, attempt: Attempt, copy: Copy) -> None:
        base, branch = self.base, f"race-{attempt.race.number}-{attempt.label.lower()}"
        if (tree := copy.snapshot()) != base.repo.tree_id(base.head):
            attempt.change = base.size_of(tree)
            base.keep_on_branch(tree, branch, self.title)
            attempt.tree, attempt.branch = tree, branch


def mark_stopped(attempt: Attempt) -> None:
    attempt.result, attempt.detail, attempt.was_stopped = RESULTS["stopped"], STOPPED, True


def _cause(error: Problem | OSError) -> str:
    return printable(error.message if isinstance(error, Problem) else str(error))
