"""The command `sign`, by which an author countersigns an act that it made elsewhere."""

import json
from typing import Annotated

import typer

from launchpad.cli.output import show
from launchpad.cli.target import PodArgument, RoundArgument, find_round
from launchpad.client.ballot_check import commits_by_commitment
from launchpad.client.signing import Signers
from launchpad.errors import NotFound, Refusal
from launchpad.protocol.acts import NAMES, Act, files_of, signer_of, title_of
from launchpad.protocol.records import BallotSent, EntrySealed, RoundSettled
from launchpad.protocol.rounds import RoundView
from launchpad.protocol.salted import SaltedBallot
from launchpad.protocol.signatures import OwnAct
from launchpad.times import stamp

ID_DIGITS = 20  # Too many for the site to find another record that begins alike.


def sign(
    pod: PodArgument = None,
    round: RoundArgument = None,
    act_id: Annotated[
        str | None,
        typer.Option("--act", metavar="ID", help="Sign this act, which you have read."),
    ] = None,
) -> None:
    """Without --act it signs nothing. It shows your acts in the round, and in full those that
    this machine has not signed, such as a ballot or a pick from the browser."""
    client, view = find_round(pod, round)
    signers = Signers(client)
    acts = {own.receipt.hash[:ID_DIGITS]: (act, own) for act, own in signers.own_acts(view)}
    if act_id is not None:
        return _countersign(signers, view, acts.get(act_id.strip().lower()))
    listed, lines = [], []
    for name, (act, own) in acts.items():
        signed = signers.key_of(signer_of(act)).public in own.signed_by
        listed.append(own.as_json() | {"id": name, "signed_here": signed})
        lines.append(f"{_heading(act)}: {'signed' if signed else 'not signed'} by this machine.")
        if not signed:
            lines += [f"  {line}" for line in _content(signers, view, act, own)]
            lines.append(f"If it is yours: launchpad sign {view.pod} {view.number} --act {name}")
    return show({"acts": listed}, *(lines or ["The ledger has no act of yours in this round."]))


def _countersign(signers: Signers, round: RoundView, found: tuple[Act, OwnAct] | None) -> None:
    if found is None:
        raise NotFound(
            "no_such_act",
            f"You have no act with that id in round {round.number} of {round.pod}.",
            remedy=f"`launchpad sign {round.pod} {round.number}` lists them.",
        )
    act, own = found
    if len(own.files) < len(files_of(act)):
        raise Refusal(
            "withheld",
            f"An admin has withheld text of this {NAMES[act.kind]}, so you cannot check it.",
            remedy="It still counts, as the site's word. You can sign it if the text is restored.",
            rule="7.4",
        )
    signers.sign(round, own.receipt)
    signers.keep_receipt(round, own.receipt)
    show({"signed": True, "receipt": own.receipt.as_json()}, f"{_heading(act)}: signed.")


def _heading(act: Act) -> str:
    return f"Record {act.index}, at {stamp(act.at)}, is {title_of(NAMES[act.kind], signer_of(act))}"


def _content(signers: Signers, round: RoundView, act: Act, own: OwnAct) -> list[str]:
    """Describe an act. Text is shown as JSON, so that none can pass for a line of the command."""
    match act:
        case EntrySealed():
            return [f"Commitment: {act.commitment}", f"Deposit: {act.deposit or 'none'}"]
        case RoundSettled():
            reasons = act.reasons | {str(file.get("agent")): file.get("text") for file in own.files}
            given = json.dumps(reasons, indent=2, ensure_ascii=False).splitlines()
            order = f"{act.pick.label}: {json.dumps(act.order)}"
            return [order, *(["Reasons:", *given] if reasons else [])]
        case BallotSent() if own.files:
            ballot = SaltedBallot.checked("The ballot", **own.files[0])
            commits = commits_by_commitment(signers.client, signers.client.pin().key, round)
            outcomes = {label: run.outcome for label, run in ballot.reruns.items()}
            entries = [
                f"Entry {json.dumps(label)} is commit {commits.get(commitment, 'unknown')}. "
                f"Its re-run: {outcomes.get(label, 'none')}."
                for label, commitment in ballot.commitments.items()
            ]
            form = json.dumps(own.files[0]["form"], indent=2, ensure_ascii=False)
            return [*entries, *form.splitlines()]
    return []
