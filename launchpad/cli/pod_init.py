"""The `launchpad pod init` command."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from launchpad import limits
from launchpad.cli.output import show, tell
from launchpad.cli.pod_actions import workflow_for
from launchpad.cli.pod_check import open_or_suggest_local, suggesting_local
from launchpad.errors import Problem, Refusal, WrongUsage
from launchpad.gate.checks import POD_FOLDER, Check
from launchpad.gate.environments.project import Project
from launchpad.gate.runners.images import RUNNER_HELP, pin_runner
from launchpad.gate.suite.spec import Suite
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree
from launchpad.podfile import POD_FILE, require_pod_file
from launchpad.starters.adopting import adopt
from launchpad.starters.bundlers import recognise_preview
from launchpad.starters.new_pod import INITIALS_TESTS, NODE, PYTHON, adopted_pod_file
from launchpad.starters.required import Required
from launchpad.starters.rounds import checks_in, model_for, round_files
from launchpad.starters.stacks import fitting_image, plans_for
from launchpad.starters.stacks.plan import Plan
from launchpad.starters.workflow import WORKFLOW_FILE

Language = Literal["python", "node", "go", "rust"]
NAMES_SHOWN = 20
# What a forge offers to put in a new repository. A folder with no more is not a project yet.
_FIRST_FILES = (".git", "readme", "license", "licence", "copying", ".ds_store")


def init(
    folder: Annotated[Path, Argument(metavar="DIR", file_okay=False)] = Path(),
    language: Annotated[
        Language | None, Option(help="By default, each that the project has tests in.")
    ] = None,
    runner: Annotated[str | None, Option(help=RUNNER_HELP)] = None,
    reruns: Annotated[
        Literal["site", "judges"] | None,
        Option(help="With `site`, judges may rely on the site's re-runs, and need only a browser."),
    ] = None,
    test: Annotated[
        list[str] | None,
        Option(
            metavar="COMMAND", help="A test command, in place of the project's own. Repeatable."
        ),
    ] = None,
    since: Annotated[
        str | None,
        Option(metavar="REF", help="Require the tests added after it, not only by HEAD."),
    ] = None,
    reference: Annotated[
        str | None, Option(metavar="REF", help="Require the tests that pass with this solution.")
    ] = None,
    round: Annotated[
        int | None,
        Option(
            metavar="N",
            min=1,
            max=limits.ROUNDS_PER_POD,
            help="In a pod, give round N the tests that no other round has.",
        ),
    ] = None,
) -> None:
    """In a project, it makes a check of the project's own tests. It requires those that pass, and
    those that the last commit added, so first commit failing tests for what the round asks.
    A new or empty folder becomes a git repository, with a small example pod committed."""
    if since and reference:
        raise WrongUsage(
            "wrong_usage", "Give --since or --reference. Each decides what is required."
        )
    if reruns and round:
        raise WrongUsage(
            "wrong_usage",
            "--reruns is a term of the whole pod, so it does not go with --round.",
            remedy=f"Write `reruns: {reruns}` in {POD_FILE}, before the first round opens.",
        )
    if not all(command.strip() for command in test or []):
        raise WrongUsage("wrong_usage", "A --test command is empty.")
    if not round and (folder / POD_FOLDER).exists():
        raise Refusal(
            "already_there",
            f"{folder / POD_FOLDER} is already there, and nothing is overwritten.",
            remedy="To pin a round's new tests, add `--round N`.",
        )
    names = [path.name.lower() for path in folder.iterdir()] if folder.exists() else []
    if not (round or test) and all(name.startswith(_FIRST_FILES) for name in names):
        return _start_example(folder, language, runner, reruns, is_new=not names)

    worktree = _committed(folder)
    checks = checks_in(folder)
    model = model_for(checks, round or 1)
    pod_file = folder / POD_FILE  # A pod that was described on its site has none.
    if round and pod_file.is_file():
        runner = runner or require_pod_file(pod_file.read_bytes(), datetime.now(UTC))[0].runner
    project = Project(worktree, worktree.resolve("HEAD"))
    plans = _plans(project, language, test or [], model)
    with suggesting_local():
        wanted = runner or (None if round else fitting_image(plans[0]))
        runner = wanted and pin_runner(wanted, worktree.path)
    opened = open_or_suggest_local(runner or DEFAULT_IMAGE)
    suites = [Suite(plan.environment, plan.steps, plan.from_base) for plan in plans]
    adoption = adopt(worktree, suites, opened, since=since, reference=reference, tell=tell)
    required, files = round_files(checks, round or 1, adoption)
    files |= adoption.locks
    if not round:
        preview = recognise_preview(project)
        files = {POD_FILE: adopted_pod_file(_title(folder), runner, preview, reruns)} | files
    changed = _write(folder, files)
    brief = f"in {POD_FILE}" if pod_file.is_file() else "on the site"
    flag = f" --runner {runner}" if runner and not pod_file.is_file() else ""
    frameworks = {step.framework: None for step in adoption.suite.steps if step.framework}
    show(
        {
            "kind": ", ".join(frameworks) or "command",
            "files": changed,
            "steps": [step.as_json() for step in adoption.suite.steps],
            "tests": sorted(required.asked | required.passing),
            "asked": sorted(required.asked),
            "left_out": required.left_out,
            "notes": adoption.notes,
            "committed": False,
        },
        f"Round {round or 1}'s check runs:",
        *(f"  {step.run}" for step in adoption.suite.steps),
        *_summary(required, round or 1),
        *(f"note: {note}" for note in adoption.notes),
        *_listed("Wrote:", [str(folder / path) for path in changed]),
        f"Next: check the brief {brief}, commit, and run `launchpad pod check {folder}{flag}`.",
    )
    return None


def _committed(folder: Path) -> Worktree:
    worktree = Worktree.at_top_of(folder)
    try:
        worktree.require_committed()
    except Refusal as refusal:
        refusal.remedy = "The suite is run on HEAD. Commit that work, or list it in .gitignore."
        raise
    require_whole_tree(worktree, worktree.resolve("HEAD"))
    return worktree


def _plans(
    project: Project, language: str | None, tests: list[str], model: Check | None
) -> list[Plan]:
    """Return the ways to test the project. A later round reuses the check before it."""
    if model and model.suite and not (tests or language):
        return [Plan(model.suite.environment, model.suite.steps, model.from_base)]
    kept = model.from_base if model else ()
    return [
        replace(plan, from_base=tuple(dict.fromkeys((*plan.from_base, *kept))))
        for plan in plans_for(project, language, tests)
    ]


def _summary(required: Required, round: int) -> list[str]:
    lines = [f"Tests and steps that pass now, and must go on passing: {len(required.passing):,}."]
    lines += _listed("Entries must also make these pass:", sorted(required.asked))
    left_out = [f"{name} ({why})" for name, why in sorted(required.left_out.items())]
    lines += _listed("These are left out:", left_out)
    if not required.asked:
        lines.append(
            "The last commit added no failing test, so an entry that does nothing would pass."
            f" Commit tests for what you will ask, then run `launchpad pod init --round {round}`."
            " If an earlier commit added them, add --since with the commit before it."
        )
    return lines


def _listed(heading: str, items: list[str]) -> list[str]:
    more = len(items) - NAMES_SHOWN
    shown = items[:NAMES_SHOWN] + [f"and {more:,} more, which check.json lists"] * (more > 0)
    return [heading, *(f"  {item}" for item in shown)] if items else []


def _start_example(
    folder: Path, language: str | None, runner: str | None, reruns: str | None, is_new: bool
) -> None:
    if not (starter := {"python": PYTHON, "node": NODE}.get(language or "python")):
        raise WrongUsage("wrong_usage", "The example pod is in python or in node.")
    with suggesting_local():
        runner = runner and pin_runner(runner, folder)
    files = starter.pod_files(_title(folder), runner, reruns) | _workflow(folder, runner, is_new)
    _write(folder, files)
    committed = is_new and _commit(Worktree(folder))
    show(
        {
            "kind": starter.name,
            "files": list(files),
            "tests": INITIALS_TESTS,
            "committed": committed,
        },
        f"Wrote a {starter.name} pod, whose check has {len(INITIALS_TESTS)} tests:",
        *(f"  {folder / path}" for path in files),
        f"Next: write your brief in {POD_FILE}, commit, and run `launchpad pod check {folder}`.",
    )


def _title(folder: Path) -> str:
    return " ".join(folder.resolve().name.split()) or "Pod"


def _write(folder: Path, files: dict[str, str]) -> list[str]:
    """Return the paths whose content is new."""
    changed = []
    for path, text in files.items():
        target = folder / path
        if not target.is_file() or target.read_bytes() != text.encode():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(text.encode())
            changed.append(path)
    return changed


def _workflow(folder: Path, runner: str | None, is_new: bool) -> dict[str, str]:
    """Return the workflow's file, if a site is set and the repository is new.

    In an existing repository, the workflow would run on every pull request.
    """
    if is_new:
        with suppress(Problem):
            return {WORKFLOW_FILE: workflow_for(folder, runner)}
    tell(
        "No workflow was written. For a pod on GitHub, set a site and run `launchpad pod workflow`."
    )
    return {}


def _commit(worktree: Worktree) -> bool:
    """Make the first commit, and return whether that worked. It fails if git has no user."""
    worktree.run("init", "--quiet", "--object-format=sha1", "--initial-branch=main")
    worktree.run("add", "--all")
    return worktree.attempt("commit", "--quiet", "--message", "Start the pod").returncode == 0
