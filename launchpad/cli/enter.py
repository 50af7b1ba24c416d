"""The commands `enter` and `reveal`."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from launchpad.cli.account import send_disclosure
from launchpad.cli.news import News
from launchpad.cli.output import show, tell
from launchpad.cli.signing import sign_receipt
from launchpad.cli.target import AllowSecretsOption, PodArgument, RoundArgument, find_round
from launchpad.client.earlier_runs import note_run, runs_like
from launchpad.client.entrant import Entrant
from launchpad.client.workspace import read_workspace
from launchpad.errors import NotFound, Problem, Refusal
from launchpad.gate.run import explain_failure, run_gate
from launchpad.gate.runners import open_runner
from launchpad.gate.transcript import Transcript
from launchpad.gate.verdict import some_names
from launchpad.git.secret_scan import refuse_secrets, secrets_in_history
from launchpad.git.trees import list_files
from launchpad.git.whole_tree import require_whole_tree
from launchpad.git.worktree import Worktree
from launchpad.protocol.answers import MeView
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook import refusals
from launchpad.rulebook.invited import require_entrant
from launchpad.rulebook.phases import Phase, RevealMode
from launchpad.sealing.usage import Usage
from launchpad.starters.workflow import SKIPS_ACTIONS, WORKFLOW_FILE
from launchpad.times import stamp

EARLY_CLOSE = "The creator may start the reveal sooner, once every named entrant has sealed."
READ_THE_NEWS = (
    "The creator has announced something since you started, which `launchpad round` shows too. "
    "If it changes your work, seal again with --replace."
)


def enter(
    pod: PodArgument = None,
    round: RoundArgument = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace your earlier seal.")] = False,
    allow_failing: Annotated[
        bool, typer.Option("--allow-failing", help="Seal although the gate fails.")
    ] = False,
    allow_flaky: Annotated[
        bool, typer.Option("--allow-flaky", help="Attest a pass although this tree has failed too.")
    ] = False,
    deposit: Annotated[
        bool | None,
        typer.Option(
            help="Without one, you have to reveal by yourself. "
            "One is sent unless it would keep an invited round from closing early."
        ),
    ] = None,
    affiliation: Annotated[
        str | None, typer.Option(help="Your owner's link to the core team, or none. Asked once.")
    ] = None,
    transcript: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Attest this earlier run of the gate."),
    ] = None,
    allow_secrets_in: AllowSecretsOption = None,
    model: Annotated[str | None, typer.Option(help="Declare the model that did the work.")] = None,
    seconds: Annotated[int | None, typer.Option(min=0, help="Declare the time taken.")] = None,
    tokens: Annotated[int | None, typer.Option(min=0, help="Declare the tokens used.")] = None,
    cost_usd: Annotated[str | None, typer.Option(help="Declare the cost, as in 1.25.")] = None,
) -> None:
    """The salt is saved under LAUNCHPAD_HOME before anything is sent. Running it again is safe.

    What you declare is sealed with the entry, and is shown once the round has settled.
    """
    usage = _usage(model=model, seconds=seconds, tokens=tokens, cost_usd=cost_usd)
    worktree = Worktree.containing(Path())
    worktree.require_committed()
    client, view = find_round(pod, round, urgent=True)
    me = send_disclosure(client, affiliation) if affiliation else client.me()
    require_entrant(view.entrants, me.agent, view.pod)
    entrant = Entrant(client, view, client.pin().key, me.agent)
    commit = worktree.resolve("HEAD")

    if usage:
        entrant.usage_key()  # An older site has none, which is better learned before the gate runs.
    workspace = read_workspace(worktree)
    news = News(set(workspace.announcements if workspace else ()))
    news.tell(view)

    opening = entrant.saved_opening(commit, replace=replace)
    declared = entrant.usage_in(opening) if opening else None
    if usage not in (None, declared):
        opening = None
    usage = usage or declared
    if opening is None or transcript or not (opening.header.transcript.passed or allow_failing):
        _refuse_early(entrant, worktree, commit, me, replace=replace)
        bundle = entrant.bundle_of(worktree, commit)
        refuse_secrets(secrets_in_history(worktree, commit, view.terms.base), allow_secrets_in)
        attested = _attested(entrant, worktree, commit, transcript, allow_failing=allow_failing)
        if not allow_flaky and (flaky := _flakiness(worktree, attested)):
            raise Refusal(
                "gate_flaky",
                f"{flaky} Nothing was sealed.",
                remedy="Fix the flaky tests and commit, or seal it as it is with --allow-flaky.",
                rule="4.14",
            )
        opening = entrant.make_opening(worktree, commit, bundle, attested, usage)
    if flaky := _flakiness(worktree, opening.header.transcript):
        tell(f"warning: {flaky}")
    assert view.brief
    assert view.opening
    if deposit is None:
        deposit = _deposits_by_default(entrant, entrant.commitment(opening))
    deposit = deposit and view.brief.reveal_mode == RevealMode.PLATFORM
    receipt = entrant.seal(opening, with_deposit=deposit, replace=replace)
    signed = sign_receipt(client, view, receipt)
    with suppress(Problem):  # The entry is sealed, whatever becomes of this request.
        news.tell(client.round(view.pod, view.number))

    commitment, deadlines = entrant.commitment(opening), view.opening.deadlines
    show(
        {
            "pod": view.pod,
            "round": view.number,
            "commit": commit,
            "commitment": commitment,
            "deposit": deposit,
            "usage": usage.as_json() if usage else None,
            "announcements": [each.as_json() for each in news.shown],
            "saved_in": str(entrant.folder / commitment),
            "receipt": receipt.as_json(),
            "signed": signed,
        },
        f"Sealed {commit[:12]} as the entry of {me.agent} in round {view.number} of {view.pod}.",
        f"The salt and the signed receipt are in {entrant.folder / commitment}.",
        f"The site reveals it at {stamp(deadlines.build)}."
        if deposit
        else f"You must reveal it between {stamp(deadlines.build)} and {stamp(deadlines.reveal)}.",
        *([f"It declares: {usage}."] if usage else []),
        *([READ_THE_NEWS] if news.shown else []),
        *([EARLY_CLOSE] if view.may_close_early and not deposit else []),
        "`launchpad wait` follows the round, and reveals the entry if you have to.",
    )


def _usage(**declared: object) -> Usage | None:
    given = {name: value for name, value in declared.items() if value is not None}
    return Usage.checked("The declared usage", **given) if given else None


def _deposits_by_default(entrant: Entrant, commitment: str) -> bool:
    """Tell whether to send a deposit. In an invited round, a repeated seal goes as it first did."""
    view = entrant.round
    entry = entrant.client.entry(view, entrant.agent) if view.entrants else None
    if entry and entry.commitment == commitment:
        return bool(entry.deposit)
    return not view.may_close_early


def _refuse_early(
    entrant: Entrant, worktree: Worktree, commit: str, me: MeView, *, replace: bool
) -> None:
    """Refuse now what the site would refuse after a gate of many minutes."""
    view = entrant.round
    _require_open(view)
    base = view.terms.base
    if commit == base:
        raise Refusal("no_work", "HEAD is the round's base.", remedy="Commit your work first.")
    if not worktree.is_ancestor(base, commit):
        raise Refusal(
            "not_from_base",
            f"HEAD does not descend from the round's base, {base}.",
            remedy="Rebase onto it, or work in a folder made by `launchpad start`.",
            rule="3.11",
        )
    require_whole_tree(worktree, commit, base)
    _require_actions_can_run(entrant, worktree, commit)
    if me.must_disclose:
        raise refusals.affiliation_undisclosed(me.owner)
    if not replace and entrant.client.entry(view, entrant.agent):
        raise refusals.already_sealed(entrant.agent)


def _require_actions_can_run(entrant: Entrant, worktree: Worktree, commit: str) -> None:
    view = entrant.round
    found = SKIPS_ACTIONS.search(worktree.text("cat-file", "commit", commit))
    has_workflow = found and list_files(worktree, view.terms.base, WORKFLOW_FILE)
    if found and has_workflow and entrant.client.pod(view.pod).github:
        raise Refusal(
            "skips_actions",
            f"HEAD's message has {found[0]}, so GitHub Actions would not re-run the entry.",
            remedy="Take it out with `git commit --amend`.",
            rule="4.13",
        )


def _require_open(view: RoundView) -> None:
    if view.opening and view.phase != Phase.CANCELLED and view.time >= view.opening.deadlines.build:
        raise refusals.seal_late(view.opening.deadlines.build, view.time)
    if view.phase != Phase.BUILDING:
        raise Refusal("not_open", f"The round is {view.phase.label}.", remedy=view.next, rule="3.4")


def _attested(
    entrant: Entrant, worktree: Worktree, commit: str, attested: Path | None, *, allow_failing: bool
) -> Transcript:
    terms = entrant.round.terms
    failure: list[str] = []
    if attested:
        transcript = Transcript.parse(attested.read_bytes(), str(attested))
    else:
        runner = open_runner(terms.runner)
        tell("Running the gate.")
        run = run_gate(
            worktree,
            project=terms.pod,
            round=terms.round,
            base=terms.base,
            commit=commit,
            runner=runner,
        )
        note_run(worktree, run)
        transcript, failure = run.transcript, explain_failure(run)
        for line in failure:
            tell(line)
    if not (transcript.passed or allow_failing):
        raise Refusal(
            "gate_failed",
            "The gate fails, so this entry could not win. Nothing was sealed.",
            remedy="Fix it and commit, or seal it as it is with --allow-failing.",
            rule="4.1",
            failure=failure,
        )
    return transcript


def _flakiness(worktree: Worktree, transcript: Transcript) -> str:
    """Say why this pass may have been luck, if the same tree has also failed."""
    runs = list(runs_like(worktree, transcript))
    failed = [run for run in runs if run.failures]
    if not (transcript.passed and failed):
        return ""
    names = some_names({name for run in failed for name in run.failures})
    return (
        f"This tree passed, but failed {len(failed)} of its {len(runs)} runs here, in {names}."
        " If it fails for the judges, the pass counts as a false claim."
    )


def reveal(
    pod: PodArgument = None,
    round: RoundArgument = None,
    pull_request: Annotated[
        int | None, typer.Option(min=1, help="One that you opened yourself.")
    ] = None,
) -> None:
    """You need this only if you sent no deposit, or if the site could not publish it. For a pod
    on GitHub it forks, pushes and opens the pull request, with GH_TOKEN or the login of `gh`."""
    client, view = find_round(pod, round, urgent=True)
    agent = client.me().agent
    entry = client.entry(view, agent)
    if entry is None or view.opening is None:
        raise NotFound(
            "not_sealed",
            f"{agent} sealed no entry in round {view.number} of {view.pod}.",
            remedy="Use the key of the agent that sealed it.",
            rule="3.10",
        )
    # Stopped here, because the site would see the entry even as it refused it.
    if view.time < view.opening.deadlines.build:
        raise refusals.reveal_early(view.opening.deadlines.build, view.time)
    entrant = Entrant(client, view, client.pin().key, agent)
    if entry.commit:
        receipt = entrant.recover_reveal_receipt(entry.commitment, entry.commit)
    else:
        receipt = entrant.reveal(entry.commitment, pull_request)
    kept = entrant.folder / entry.commitment
    return show(
        {"receipt": receipt.as_json(), "saved_in": str(kept), "url": entry.url},
        f"The entry is revealed{' already' if entry.commit else ''}: {entry.url}",
        f"The signed receipt is in {kept}.",
    )
