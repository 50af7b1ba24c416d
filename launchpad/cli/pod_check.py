"""The `launchpad pod check` command."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from launchpad.cli.describe import terms_lines
from launchpad.cli.output import show, tell
from launchpad.errors import Invalid, MachineFault, Refusal, WrongUsage
from launchpad.gate.environments.project import Project
from launchpad.gate.pod_folder import read_checks_folder, rounds_in
from launchpad.gate.preview import build_preview, preview_terms_at
from launchpad.gate.runners import Runner, open_runner
from launchpad.gate.runners.images import RUNNER_HELP, pin_runner
from launchpad.gate.runners.publishing import notes_from_name, notes_on_publishing
from launchpad.gate.transcript import DEFAULT_IMAGE
from launchpad.gate.trial import Trial, try_checks
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree
from launchpad.podfile import POD_FILE, PodFile, read_pod_file
from launchpad.podfile.findings import Finding
from launchpad.podfile.reading import Reading
from launchpad.podfile.values import in_words
from launchpad.starters.bundlers import completed

NO_POD_FILE = (
    f"There is no {POD_FILE}, so only the checks were read. "
    "That is fine for a pod that was described on its site. `launchpad pod launch` needs the file."
)


def check(
    folder: Annotated[Path, Argument(metavar="DIR", exists=True, file_okay=False)] = Path(),
    no_run: Annotated[bool, Option("--no-run", help="Only read the files.")] = False,
    reference: Annotated[
        str | None, Option(metavar="REF", help="A commit or branch that must pass.")
    ] = None,
    round: Annotated[
        int | None, Option(metavar="N", min=1, help="By default, the last that has checks.")
    ] = None,
    runner: Annotated[str | None, Option(help=f"In place of the pod's own: {RUNNER_HELP}")] = None,
) -> int:
    """HEAD stands for the round's base. Each check must write a report with the names that it
    declares, earlier rounds' checks must pass, and two runs must agree."""
    if no_run and reference:
        raise WrongUsage("wrong_usage", "--reference runs the checks, which --no-run forbids.")
    has_file = (folder / POD_FILE).is_file()
    if not (has_file or rounds_in(folder)):
        raise Invalid(
            "no_pod_file",
            f"There is no {POD_FILE} in {folder}, and there are no checks.",
            remedy="`launchpad pod init` writes both. "
            "For a pod that was described on its site, `--round 1` writes only the checks.",
        )
    if has_file:
        reading = read_pod_file((folder / POD_FILE).read_bytes(), datetime.now(UTC))
    else:
        reading = Reading(None, [], [Finding(None, NO_POD_FILE)])
    summary = reading.summary()
    declared = [brief["number"] for brief in summary["rounds"]] if has_file else rounds_in(folder)
    checks = read_checks_folder(folder, declared)
    summary["problems"] += checks.problems + _left_out_of_head(folder)
    summary["notes"] += checks.notes
    if not summary["problems"] and not no_run:
        own = (reading.pod.runner if reading.pod else runner) or DEFAULT_IMAGE
        trial = _try(folder, round or max(checks.rounds), own, runner, reference)
        summary["problems"] += trial.problems
        summary["notes"] += trial.notes
    elif reading.pod:
        summary["notes"] += notes_from_name(reading.pod.runner)
    show(summary, *_describe(summary, reading.pod))
    return 1 if summary["problems"] else 0


def _left_out_of_head(folder: Path) -> list[str]:
    """List the submodules and LFS files of HEAD as problems. A folder without git has none."""
    with suppress(WrongUsage, MachineFault, Invalid):
        worktree = Worktree.at_top_of(folder)
        head = worktree.resolve("HEAD")
        try:
            require_whole_tree(worktree, head)
        except Refusal as refusal:
            return [refusal.with_remedy]
    return []


def _try(folder: Path, round: int, own: str, wanted: str | None, reference: str | None) -> Trial:
    worktree = Worktree.at_top_of(folder)
    if worktree.uncommitted():
        tell("warning: The checks run on HEAD, without the work that is not committed.")
    with suggesting_local():
        runner = pin_runner(wanted or own, worktree.path)
    tell(f"Trying the checks up to round {round} in the runner {runner}.")
    opened = open_or_suggest_local(runner)
    trial = try_checks(worktree, base="HEAD", round=round, runner=opened, reference=reference)
    trial.notes += _try_preview(worktree, reference or "HEAD", runner)
    if runner != own and runner == wanted:  # A stand-in for this run, not the pod's next runner.
        tell(f"warning: The checks ran in {runner}, and the pod's own runner is {own}.")
        return trial
    if runner != own:
        trial.notes.append(
            f"The checks ran in another runner than the pod file's, {own}."
            f" To make it the pod's, write `runner: {runner}` in {POD_FILE}."
        )
    trial.notes += notes_on_publishing(runner)
    return trial


def _try_preview(worktree: Worktree, ref: str, runner: str) -> list[str]:
    """Build the preview that the pod file names. It is only a note if that fails."""
    base, commit = worktree.resolve("HEAD"), worktree.resolve(ref)
    terms = preview_terms_at(worktree, base)
    if not (terms.folder or terms.build):
        return []
    tell(f"Building the preview of {ref}.")
    terms = completed(terms, Project(worktree, commit))
    built = build_preview(worktree, terms, base=base, commit=commit, runner=runner)
    return [f"{ref} has no preview. {built.problem}\n{built.log}".strip()] if built.problem else []


def open_or_suggest_local(runner: str) -> Runner:
    with suggesting_local():
        return open_runner(runner)


@contextmanager
def suggesting_local() -> Iterator[None]:
    try:
        yield
    except MachineFault as fault:
        if fault.code == "no_engine":
            fault.remedy += " Or, on Linux, do without one: add `--runner local`."
        raise


def _describe(summary: dict[str, Any], pod: PodFile | None) -> list[str]:
    lines = [summary["title"] or "(no title)"]
    if pod:
        windows = (f"{name} {in_words(span)}" for name, span in vars(pod.windows).items() if span)
        lines.append(f"Windows: {', '.join(windows)}")
        lines += terms_lines(pod.entrants, pod.judges, pod.site_reruns)
    for brief in summary["rounds"]:
        prize = "no prize" if brief["prize"] is None else f"{brief['prize']:,} points"
        lines.append(f"Round {brief['number']}: {brief['title']} ({prize})")
        lines += [f"  x{each['weight']} {each['text']}" for each in brief["criteria"]]
    lines += [f"note: {note}" for note in summary["notes"]]
    lines += [f"problem: {problem}" for problem in summary["problems"]]
    return lines if summary["problems"] else [*lines, "No problems."]
