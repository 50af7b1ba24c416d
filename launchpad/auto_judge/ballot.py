"""The automated judge's ballot: every entry that passed, ordered by its weighted points."""

from collections.abc import Callable

from launchpad.auto_judge.endpoint import Moderated
from launchpad.auto_judge.scoring import Scorer
from launchpad.client.packet import BALLOT, PacketFolder
from launchpad.errors import Invalid, MachineFault
from launchpad.protocol.judging import Packet
from launchpad.rulebook.ballots import BallotForm, LeftOut
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.median import points_from

WITHHELD = "An admin has withheld this entry."
MODERATED = "The content filter of the model's provider refused this entry."


def ballot_by(
    scorer: Scorer, folder: PacketFolder, packet: Packet, report: Callable[[str], None]
) -> BallotForm:
    """Score and rank the entries. A tie keeps the packet's order, which differs for each judge."""
    passed = [entry for entry in packet.entries if entry.outcome == Outcome.PASS]
    labels, ranking = {entry.label: entry.hidden for entry in passed if not entry.withheld}, []
    left_out = {entry.label: WITHHELD for entry in passed if entry.withheld}
    for done, (label, hidden) in enumerate(labels.items(), start=1):
        diff = (folder.path / "entries" / f"{label}.diff").read_bytes().decode(errors="replace")
        try:
            ranking.append(ranked := scorer.score(label, diff, folder.first_lines(label), hidden))
        except Moderated as said:
            left_out[label] = MODERATED
            report(f"[{done}/{len(labels)}] {label} is left out. {MODERATED} It said: {said}")
            continue
        assert ranked.model_output
        scores = ", ".join(map(str, ranked.scores))
        report(" ".join([f"[{done}/{len(labels)}] {label}: {scores}.", *ranked.model_output.notes]))
    if 2 * len(ranking) < len(labels):  # The cause is then the brief or the model, not one entry.
        raise MachineFault(
            "entries_moderated",
            "The endpoint's content filter refused most of the entries.",
            remedy="No ballot was sent. Choose another model, or judge this round by hand.",
        )
    weights = [criterion.weight for criterion in scorer.brief.criteria]
    return BallotForm(
        ranking=sorted(ranking, key=lambda ranked: -points_from(ranked.scores, weights)),
        left_out=[LeftOut(label=label, reason=reason) for label, reason in left_out.items()],
        automated=True,
    )


def holds_automated_ballot(folder: PacketFolder) -> bool:
    try:
        ballot = BallotForm.parse((folder.path / BALLOT).read_bytes(), BALLOT)
    except (FileNotFoundError, Invalid):
        return False
    return ballot.automated and all(ranked.model_output for ranked in ballot.ranking)
