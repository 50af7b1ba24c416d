"""Repeats the draw of judges (rule 4.24)."""

from launchpad.protocol.records import DrawAnnounced, DrawMade, JudgingOpened, RevealClosed
from launchpad.rulebook.draw import ROUNDS_AHEAD, draw_order
from launchpad.verify.evidence import Evidence
from launchpad.verify.report import count, reported_as, require, require_same


def check_draw(evidence: Evidence) -> list[str]:
    """Return the candidates in the order drawn, or an empty list if the round had no draw."""
    records, chain = evidence.round, evidence.manifest.drand_chain
    if not records.all(DrawAnnounced):
        return []
    announced, made = records.one(DrawAnnounced), records.one(DrawMade)
    steps = records.in_order(RevealClosed, DrawAnnounced, DrawMade, JudgingOpened)
    require(
        steps[:3] == [records.one(RevealClosed), announced, made],
        "draw",
        "The draw was not announced and then made, between the reveal and the judging.",
    )
    # With any later beacon allowed, a site could look for one that seats its friends.
    due = chain.latest_round(announced.at) + ROUNDS_AHEAD
    require_same("draw", "The drand round of the draw", announced.drand_round, due)
    with reported_as("draw", "The beacon of the draw"):
        beacon = chain.verify(due, bytes.fromhex(made.signature))
    order = draw_order(beacon.signature, evidence.round_name, announced.pool, announced.anyone)
    evidence.report.prove(
        f"The seats follow the draw of {count(len(order), 'candidate')} by drand round {due}, "
        "which by the site's clock was not yet due when they were announced."
    )
    return order
