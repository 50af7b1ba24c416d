"""The `launchpad hidden` commands."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from launchpad import limits
from launchpad.cli.output import show, tell
from launchpad.cli.target import AllowSecretsOption, PodArgument, RoundArgument, find_round
from launchpad.client.bases import base_repo
from launchpad.client.pinned import PinnedClient
from launchpad.errors import Invalid, Refusal, WrongUsage
from launchpad.gate.runners import open_runner
from launchpad.git.bundles import read_bundle
from launchpad.git.histories import bundle_within
from launchpad.git.repo import Repo
from launchpad.git.secret_scan import refuse_secrets, secrets_in_files
from launchpad.git.worktree import Worktree
from launchpad.hidden import promotion
from launchpad.hidden.gathering import gather, keep_from_commits, require_uncommitted
from launchpad.hidden.revealed import fetch_hidden
from launchpad.hidden.sealer import HiddenSealer
from launchpad.hidden.trial import HiddenTrial, try_hidden
from launchpad.protocol.records import HiddenSealed
from launchpad.protocol.rounds import RoundView
from launchpad.rulebook import refusals
from launchpad.rulebook.phases import UNOPENED, Phase, RevealMode
from launchpad.times import stamp


def seal(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", exists=True, help="Test files, or their folders.")
    ],
    pod: Annotated[str | None, Option(help="By default, that of this folder.")] = None,
    round: Annotated[
        int | None, Option(metavar="N", min=1, help="By default, the open one.")
    ] = None,
    reference: Annotated[
        str | None, Option(metavar="REF", help="A commit or branch that must pass them.")
    ] = None,
    into: Annotated[
        str | None, Option(metavar="FOLDER", help="Lay them in this folder of the base.")
    ] = None,
    replace: Annotated[bool, Option("--replace", help="Replace those sealed earlier.")] = False,
    deposit: Annotated[
        bool | None,
        Option(
            help="Without one, you have to reveal them. "
            "One is sent unless it would keep an invited round from closing early."
        ),
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only try them.")] = False,
    allow_secrets_in: AllowSecretsOption = None,
) -> None:
    """A file in the checkout keeps its place, and must not be committed. A folder with a
    check.json is a check of its own, and is laid at .launchpad/checks/round-N/hidden."""
    client, view = find_round(pod, round, urgent=True)
    _require_open(client, view)
    assert view.brief
    assert view.opening
    terms, sealer = view.terms, HiddenSealer(client, view, client.pin().key)
    with base_repo(client, view) as repo:
        checkout = _checkout_of(repo, terms.base)
        found = gather(paths, checkout, repo=repo, base=terms.base, round=terms.round, into=into)
        files = ((path, file.content) for path, file in found.checks.files.items())
        refuse_secrets(secrets_in_files(files), allow_secrets_in)
        if client.pod(view.pod).head != terms.base:
            head = read_bundle(repo, client.fetch("GET", f"pods/{view.pod}/repository"))
            require_uncommitted(found.checks, repo, head)
        saved = sealer.saved_opening()
        is_repeat = saved and saved.checks.files == found.checks.files
        if view.hidden and not (is_repeat or replace or dry_run):
            raise refusals.hidden_already_sealed()
        commit = reference and _reference_in(repo, reference)
        runner = open_runner(terms.runner)
        tell(f"Trying the hidden checks on the base{' and on the reference' if commit else ''}.")
        trial = try_hidden(
            repo, found.checks, round=terms.round, base=terms.base, runner=runner, reference=commit
        )
    tried = {"files": list(trial.checks.files), "tests": trial.checks.tests, "notes": trial.notes}
    if dry_run:
        return show(tried, *_trial_lines(trial), "Nothing was sealed.")

    for path in keep_from_commits(checkout, found.in_checkout) if checkout else []:
        tell(f"warning: git tracks {path}, so a commit would publish it. Run `git restore` on it.")
    if deposit is None and view.entrants and view.hidden and is_repeat:
        deposit = bool(view.hidden.deposit)  # A repeated seal goes as it first did.
    elif deposit is None:
        deposit = not view.may_close_early
    deposit = deposit and view.brief.reveal_mode == RevealMode.PLATFORM
    receipt = sealer.seal(trial.checks, with_deposit=deposit, replace=replace)
    commitment, deadlines = HiddenSealed.read(receipt.record).commitment, view.opening.deadlines
    kept = sealer.folder(commitment)
    sealed = {"commitment": commitment, "deposit": deposit, "saved_in": str(kept)}
    return show(
        tried | sealed | {"receipt": receipt.as_json()},
        *_trial_lines(trial),
        f"Sealed them for round {view.number} of {view.pod}. A copy and the receipt are in {kept}.",
        f"The site reveals them at {stamp(deadlines.build)}. That deadline can no longer move."
        if deposit
        else f"Reveal them between {stamp(deadlines.build)} and {stamp(deadlines.reveal)}, "
        "with `launchpad hidden reveal`. `launchpad wait` does it for you.",
    )


def _require_open(client: PinnedClient, view: RoundView) -> None:
    """Refuse now what the site would refuse after a trial of many minutes."""
    creator = client.pod(view.pod).creator
    if client.me().owner != creator:
        raise refusals.not_the_creator(creator, view.pod)
    if (
        view.phase != Phase.BUILDING
        or not view.opening
        or view.time >= view.opening.deadlines.build
    ):
        wait = f"`launchpad wait {view.pod} {view.number} --until open` waits for it to open."
        raise Refusal(
            "not_open",
            f"Round {view.number} is not open for entries, so it takes no hidden checks.",
            remedy=wait if view.phase in UNOPENED else "Seal them for the next round.",
            rule="8.1",
        )


def _checkout_of(repo: Repo, base: str) -> Worktree | None:
    """Return the checkout around this folder, if it is one of this pod."""
    with suppress(WrongUsage, Invalid):
        checkout = Worktree.containing(Path())
        history = repo.run("rev-list", base)
        if b" commit " in checkout.run("cat-file", "--batch-check", stdin=history):
            return checkout
    return None


def _reference_in(repo: Repo, reference: str) -> str:
    checkout = Worktree.containing(Path())
    commit, limit = checkout.resolve(reference), limits.REPOSITORY_BYTES
    return read_bundle(
        repo, bundle_within(checkout, commit, None, limit=limit, what="The reference")
    )


def _trial_lines(trial: HiddenTrial) -> list[str]:
    passed, total = trial.on_base.count
    return [
        f"The base passes {passed} of the {total} hidden tests, from:",
        *(f"  {path}" for path in trial.checks.files),
        *(f"note: {note}" for note in trial.notes),
    ]


def reveal(pod: PodArgument = None, round: RoundArgument = None) -> None:
    """You need this only if they have no deposit, or if the site could not open it."""
    client, view = find_round(pod, round, urgent=True)
    receipt = HiddenSealer(client, view, client.pin().key).reveal()
    show({"receipt": receipt.as_json()}, f"The hidden checks are revealed: {view.url}")


def promote(pod: PodArgument = None, round: RoundArgument = None) -> None:
    """Run it in the pod's checkout. By default it takes the last round that had any revealed."""
    checkout = Worktree.containing(Path())
    client, view = find_round(pod, round)
    while round is None and view.number > 1 and not (view.hidden and view.hidden.revealed_by):
        view = client.round(view.pod, view.number - 1)
    hidden, rounds = fetch_hidden(client, view), client.pod(view.pod).rounds
    into = next((each.number for each in rounds if each.phase in UNOPENED), len(rounds) + 1)
    paths = promotion.promote(checkout, hidden, view.number, into)
    show(
        {"round": view.number, "into": into, "files": paths, "tests": hidden.tests},
        f"Added the hidden checks of round {view.number} to the checks of round {into}. Staged:",
        *(f"  {path}" for path in paths),
        "Next: commit, run `launchpad pod check`, and push.",
    )
