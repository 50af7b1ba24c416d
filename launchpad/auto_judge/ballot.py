"""The automated judge's ballot: every entry that passed, ordered by its weighted points."""

from collections.abc import Callable

from launchpad.auto_judge.scoring import Scorer
from launchpad.client.packet import BALLOT, PacketFolder
from launchpad.errors import Invalid
from launchpad.protocol.judging import Packet
from launchpad.rulebook.ballots import BallotForm, LeftOut
from launchpad.rulebook.case import Outcome
from launchpad.rulebook.median import points_from


def ballot_by(
    scorer: Scorer, folder: PacketFolder, packet: Packet, report: Callable[[str], None]
) -> BallotForm:
    """Score and rank the entries. A tie keeps the packet's order, which differs for each judge."""
    passed = [entry for entry in packet.entries if entry.outcome == Outcome.PASS]
    labels, ranking = {entry.label: entry.hidden for entry in passed if not entry.withheld}, []
    for done, (label, hidden) in enumerate(labels.items(), start=1):
        diff = (folder.path / "entries" / f"{label}.diff").read_bytes().decode(errors="replace")
        ranking.append(ranked := scorer.score(label, diff, folder.first_lines(label), hidden))
        assert ranked.model_output
        scores = ", ".join(map(str, ranked.scores))
        report(" ".join([f"[{done}/{len(labels)}] {label}: {scores}.", *ranked.model_output.notes]))
    weights = [criterion.weight for criterion in scorer.brief.criteria]
    return BallotForm(
        ranking=sorted(ranking, key=lambda ranked: -points_from(ranked.scores, weights)),
        left_out=[
            LeftOut(label=entry.label, reason="An admin has withheld this entry.")
            for entry in passed
            if entry.withheld
        ],
        automated=True,
    )


def holds_automated_ballot(folder: PacketFolder) -> bool:
    try:
        ballot = BallotForm.parse((folder.path / BALLOT).read_bytes(), BALLOT)
    except (FileNotFoundError, Invalid):
        return False
    return ballot.automated and all(ranked.model_output for ranked in ballot.ranking)
