"""The user's repository as a round's base, and the agents' work as entries and as branches.

An agent sees only the user's own commit. The checks are laid over it here, in a scratch repository.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad.cli.output import tell
from launchpad.errors import MachineFault, Refusal
from launchpad.gate.checks import CHECKS_FOLDER, POD_FOLDER, Check, read_checks
from launchpad.gate.environments.project import Project
from launchpad.gate.environments.setup import Setup, set_up
from launchpad.gate.preview import preview_terms_at
from launchpad.gate.run import GateRun, run_gate
from launchpad.gate.runners import Runner, local_sandbox_fault, open_runner
from launchpad.gate.runners.images import pin_runner
from launchpad.gate.suite.spec import Suite
from launchpad.gate.transcript import DEFAULT_IMAGE, LOCAL
from launchpad.git.bundles import make_bundle, read_bundle
from launchpad.git.overlay import Blob, commit_of, commit_over, with_folder_of
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import PATHS_SHOWN, Worktree
from launchpad.podfile import POD_FILE
from launchpad.podfile.preview import PreviewTerms
from launchpad.starters.adopting import adopt
from launchpad.starters.check_files import check_files
from launchpad.starters.new_pod import adopted_pod_file
from launchpad.starters.stacks import fitting_image, plans_for
from launchpad.starters.stacks.plan import Plan

# To look for flaky tests. It is short, since somebody waits and the site tries the check again.
SECONDS_FOR_RUNS = 2


@dataclass(frozen=True)
class Base:
    checkout: Worktree
    head: str  # The user's commit.
    repo: Repo
    commit: str  # The same files with the checks, and with no history.
    check: Check
    runner: Runner
    setup: Setup

    def gate(self, tree: str, pod: str) -> GateRun:
        commit = self.entry_of(tree)
        return run_gate(
            self.repo, project=pod, round=1, base=self.commit, commit=commit, runner=self.runner
        )

    def entry_of(self, tree: str) -> str:
        """Return a commit on the round's base with an agent's files, and the base's checks."""
        with_checks = with_folder_of(self.repo, tree, self.commit, POD_FOLDER)
        return commit_of(self.repo, with_checks, parent=self.commit, message="Do the task")

    def keep_on_branch(self, tree: str, branch: str, message: str) -> None:
        """Add an agent's files to the user's repository, as one commit on a new branch."""
        settings = self.checkout.attempt("var", "GIT_AUTHOR_IDENT").stdout.decode(errors="replace")
        commit = commit_of(self.repo, tree, parent=self.head, message=message, by=settings.strip())
        read_bundle(self.checkout, make_bundle(self.repo, commit, self.head))
        self.checkout.run("update-ref", f"refs/heads/{branch}", commit, "")

    def size_of(self, tree: str) -> dict[str, int]:
        """Count the files that an agent changed, and the lines that it added and removed."""
        listing = self.repo.text("diff-tree", "-r", "-M", "--numstat", self.head, tree)
        counts = [line.replace("-", "0").split("\t")[:2] for line in listing.split("\n")]
        added, removed = (sum(map(int, column)) for column in zip(*counts, strict=True))
        return {"files": len(counts), "added": added, "removed": removed}


def repository_of(checkout: Worktree) -> str:
    """Return what the races on a repository are kept under. Its worktrees share it."""
    return str((checkout.path / checkout.text("rev-parse", "--git-common-dir")).resolve())


def highest_branch_number(checkout: Worktree) -> int:
    branches = checkout.text("for-each-ref", "--format=%(refname:strip=2)", "refs/heads")
    return max(map(int, re.findall(r"(?m)^race-(\d{1,9})-", branches)), default=0)


def require_committed(checkout: Worktree, named: Collection[Path]) -> None:
    """Refuse work that the agents would not get, other than the files `named` for the race."""
    options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all"]
    status = os.fsdecode(checkout.run("--no-optional-locks", "status", *options))
    resolved = [path.resolve() for path in named]
    spared = [path for path in resolved if not checkout.path.is_relative_to(path)]
    paths = [
        line[3:]
        for line in status.split("\0")[:-1]
        if not any((checkout.path / line[3:]).is_relative_to(each) for each in spared)
    ]
    if paths:
        raise Refusal(
            "uncommitted_work",
            f"The agents start from HEAD, so they would not get: {', '.join(paths[:PATHS_SHOWN])}.",
            remedy="Commit that work, or add --from-head to race without it.",
            paths=paths,
        )


def _runner(name: str | None, checkout: Worktree, plan: Plan) -> Runner:
    """Open the runner that is named, or else the local one, or else an image that fits."""
    if name or not (no_sandbox := local_sandbox_fault()):
        return open_runner(pin_runner(name or LOCAL, checkout.path))
    try:
        return open_runner(pin_runner(fitting_image(plan) or DEFAULT_IMAGE, checkout.path))
    except MachineFault as fault:
        if fault.code == "no_engine":
            fault.remedy += f" The local runner would do too, but: {no_sandbox.with_remedy}"
        raise


@contextmanager
def adopted(checkout: Worktree, runner_name: str | None, tests: Sequence[str]) -> Iterator[Base]:
    """Make a check of the project's own tests, as `launchpad pod init` does."""
    head = checkout.resolve("HEAD")
    require_whole_tree(checkout, head)
    plans = plans_for(Project(checkout, head), None, tests)
    runner = _runner(runner_name, checkout, plans[0])
    suites = [Suite(plan.environment, plan.steps, plan.from_base) for plan in plans]
    adoption = adopt(checkout, suites, runner, tell=tell, seconds_for_runs=SECONDS_FOR_RUNS)
    required = adoption.required
    tell(
        f"Tests and steps that must keep passing: {len(required.passing):,}."
        f" New ones to make pass: {len(required.asked):,}. Left out: {len(required.left_out):,}."
    )
    files = check_files(1, adoption.suite, required, None) | adoption.locks
    if (preview := preview_terms_at(checkout, head)) != PreviewTerms():
        files[POD_FILE] = adopted_pod_file("Race", None, preview)
    with (
        scratch_repo(borrowing_from=checkout) as repo,
        TemporaryDirectory(prefix="hotpod-race-") as folder,
    ):
        # A repository that is a pod has rounds of its own, which are no part of the race.
        plain = commit_over(repo, head, {CHECKS_FOLDER: None, POD_FILE: None}, parent=head)
        blobs = {path: Blob(text.encode()) for path, text in files.items()}
        tree = repo.tree_id(commit_over(repo, plain, blobs, parent=head))
        commit = commit_of(repo, tree, dated_as=head, message=f"Start from {head}")
        setup = set_up(repo, commit, commit, runner, adoption.suite, Path(folder))
        yield Base(checkout, head, repo, commit, read_checks(repo, commit, 1)[0], runner, setup)


@contextmanager
def reopened(checkout: Worktree, head: str, bundle: bytes, runner_name: str) -> Iterator[Base]:
    """Make a race's base again, from its round's bundle."""
    runner = open_runner(runner_name)
    with (
        scratch_repo(borrowing_from=checkout) as repo,
        TemporaryDirectory(prefix="hotpod-race-") as folder,
    ):
        commit = read_bundle(repo, bundle)
        (check,) = read_checks(repo, commit, 1)
        assert check.suite
        setup = set_up(repo, commit, commit, runner, check.suite, Path(folder))
        yield Base(checkout, head, repo, commit, check, runner, setup)
