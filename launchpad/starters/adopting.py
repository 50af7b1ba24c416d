"""Makes a round's check of a project's own tests. The repository is left as it was."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from launchpad import limits
from launchpad.errors import Refusal
from launchpad.gate.runners import Runner
from launchpad.gate.suite.results import Results
from launchpad.gate.suite.running import STEP, SuiteRun
from launchpad.gate.suite.spec import Suite
from launchpad.git.repo import Repo, scratch_repo
from launchpad.git.worktree import Worktree
from launchpad.starters import learning
from launchpad.starters.learning import LOG_SHOWN, SuiteTrials, passed
from launchpad.starters.proof import tests_this_code
from launchpad.starters.required import Required, from_history, from_reference

OWN_COMMAND = "If another command runs the tests, give it with --test 'COMMAND'."


@dataclass(frozen=True)
class Adoption:
    suite: Suite
    required: Required
    locks: dict[str, str]
    results: Results  # On the base.
    notes: list[str] = field(default_factory=list)


def adopt(
    worktree: Worktree,
    suites: Sequence[Suite],
    runner: Runner,
    *,
    since: str | None = None,
    reference: str | None = None,
    tell: Callable[[str], None] = lambda _: None,
    seconds_for_runs: float = learning.SECONDS_FOR_RUNS,
) -> Adoption:
    """Try `suites` on HEAD, and learn the best one's tests. `since` is by default HEAD's parent."""
    head = worktree.resolve("HEAD")
    since = worktree.resolve(since) if since else _parent(worktree, head)
    reference = reference and worktree.resolve(reference)
    shared = worktree.path / worktree.text("rev-parse", "--git-common-dir")
    with (
        scratch_repo(borrowing_from=Repo(shared)) as scratch,
        TemporaryDirectory(prefix="launchpad-gate-") as folder,
    ):
        trials = SuiteTrials(scratch, runner, Path(folder), seconds_for_runs)
        tell("Installing the project, and running its tests.")
        suite = learning.choose(trials, suites, head, since)
        tell("Running them again, to find flaky ones.")
        now = learning.run_several_times(trials, suite, head)
        if reference:
            tell("Running them on the reference.")
            tried = learning.run_several_times(trials, now.suite, head, reference)
            suite, required = tried.suite, from_reference(now, tried)
        else:
            tried, before = now, SuiteRun()
            if now.run.results.unloaded or passed(now.run.results) != now.run.results.tests.keys():
                tell("Running them on the earlier commit, to see which are new.")
                before = learning.run_before(trials, now.suite, since)
            changed = worktree.text(
                "diff", "--name-only", "--no-renames", "-z", since or head, head
            )
            suite = now.suite
            required = from_history(now, before, changed.split("\0"))
        _require_tests(required, tried.run)
        tell("Breaking the source, to see that the tests notice.")
        proven = tests_this_code(trials.set_up(suite, head, reference), tried.run)
        notes = _notes_on(proven, required, has_reference=bool(reference))
        return Adoption(suite, required, dict(trials.locks), now.run.results, notes)


def _parent(worktree: Worktree, head: str) -> str | None:
    """Return the commit to compare with: None for a first commit, `head` in a shallow clone."""
    if parent := worktree.text("rev-list", "--parents", "--max-count=1", head).split()[1:2]:
        return parent[0]
    return head if worktree.text("rev-parse", "--is-shallow-repository") == "true" else None


def _require_tests(required: Required, run: SuiteRun) -> None:
    names = required.asked | required.passing
    expects_names = any(results.frameworks for results in run.by_step.values())
    cannot_start = ": not found" in run.log and not required.passing
    if cannot_start or not any(not name.startswith(STEP) or not expects_names for name in names):
        raise Refusal(
            "suite_not_loaded",
            f"No test passes in the runner, and none is new.\n{run.log[-LOG_SHOWN:].strip()}",
            remedy=f"The runner has no network, and only the packages that the project"
            f" declares. {OWN_COMMAND}",
        )
    if len(names) > limits.TESTS_PER_CHECK:
        raise Refusal(
            "too_many_tests",
            f"The suite has {len(names):,} tests, over the limit of {limits.TESTS_PER_CHECK:,}.",
            remedy="Give a command that runs a part of it, with --test 'COMMAND'.",
        )


def _notes_on(proven: bool | None, required: Required, *, has_reference: bool) -> list[str]:
    if proven:
        return []
    if required.asked and not has_reference:
        return [
            "No test reaches the project's source yet, so nothing has shown that they test this"
            " code. --reference REF shows it with a solution."
        ]
    raise Refusal(
        "tests_other_code",
        "The tests still pass with the project's source broken, so they do not test this code.",
        remedy=f"Make sure that they import it, and no other copy of it. {OWN_COMMAND}",
    )
