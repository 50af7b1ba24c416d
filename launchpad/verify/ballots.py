"""Rebuilds the case that the rulebook ranks from the signed records and the ballots."""

from collections.abc import Mapping, Sequence

from launchpad.protocol.records import BallotSent, EntryRerun, RunFacts
from launchpad.protocol.salted import SaltedBallot
from launchpad.rulebook.ballots import check_ballot, check_model_brief
from launchpad.rulebook.case import Case, CaseBallot, CaseEntry, Outcome, Placed, relied_on
from launchpad.rulebook.reruns import is_excused
from launchpad.verify.entries import Entry
from launchpad.verify.evidence import Evidence
from launchpad.verify.format import TALLY
from launchpad.verify.receipts import HeldReceipt
from launchpad.verify.report import Disproved, each, reported_as, require, require_same
from launchpad.verify.reruns import MachineRuns, check_run, reran_first
from launchpad.verify.terms import Terms


def check_ballots(
    evidence: Evidence,
    terms: Terms,
    entries: dict[str, Entry],
    runs: MachineRuns,
    held: Sequence[HeldReceipt],
) -> Case:
    facts = {
        "criteria": terms.criteria,
        "weights": [criterion.weight for criterion in terms.setup.criteria],
        "method": terms.setup.ranking,
        "reran_first": reran_first(evidence),
        "prize": terms.briefed.prize,
        "rolled_in": terms.opened.rolled_in,
        "payout": terms.pod.payout,
        "entries": [
            CaseEntry(id=agent, house=entry.seal.house, claims_pass=entry.reveal.claims_pass)
            for agent, entry in entries.items()
        ],
        "actions": {
            agent: run.outcome for agent, run in (runs["missed"] | runs["actions"]).items()
        },
        "house_reruns": {agent: run.outcome for agent, run in runs["house"].items()},
        "excused": _excused(entries, runs["house"] | runs["actions"]),
    }
    if terms.pod.site_reruns:
        beside_actions = {a: run for a, run in runs["house"].items() if a in runs["actions"]}
        facts |= {"site_reruns": True, "house_excused": _excused(entries, beside_actions)}
    with reported_as("terms", "The round's terms"):
        unjudged = Case.checked("The case", **facts)
    judges_copies = {own.receipt.record.data["hash"]: own.ballot for own in held if own.ballot}
    ballots, read = [], 0
    for sent in evidence.round.all(BallotSent):
        if ballot := evidence.ballots.get(sent.hash) or judges_copies.get(sent.hash):
            ballots.append(_counted(evidence, terms, entries, unjudged, runs, sent, ballot))
            read += 1
        else:
            ballots.append(_from_tally_file(evidence, sent))
    if read:
        evidence.report.prove(
            f"{each(read, len(ballots), 'ballot')} has the hash that was recorded when it was "
            "sent, and ranks only what passed its re-runs."
        )
    if relying := [ballot.judge for ballot in ballots if ballot.relied]:
        evidence.report.prove(
            f"The terms let judges rely on the site's re-runs, as these did: {', '.join(relying)}. "
            "The site is counted as one source."
        )
        evidence.report.cannot_prove("That the site's re-runs were honest. --rerun checks them.")
    with reported_as("ballot", "The ballots"):
        return Case.checked("The case", **facts, ballots=ballots)


def _counted(
    evidence: Evidence,
    terms: Terms,
    entries: dict[str, Entry],
    unjudged: Case,
    runs: MachineRuns,
    sent: BallotSent,
    ballot: SaltedBallot,
) -> CaseBallot:
    whose = f"The ballot of {sent.judge}"
    is_own = (f"{ballot.pod}/{ballot.round}", ballot.judge) == (evidence.round_name, sent.judge)
    require(is_own, "ballot", f"{whose} was written by another judge, or for another round.")
    with reported_as("ballot", whose):
        check_model_brief(ballot.form, terms.briefed.hash)
    by_commitment = {entry.seal.commitment: agent for agent, entry in entries.items()}
    require(
        sorted(ballot.commitments.values()) == sorted(by_commitment)
        and ballot.reruns.keys() <= ballot.commitments.keys(),
        "ballot",
        f"{whose} is about other entries than those that were revealed.",
    )
    agents = {label: by_commitment[sealed] for label, sealed in ballot.commitments.items()}
    if sent.hash in evidence.ballots:  # The re-runs of a withheld ballot are not in the evidence.
        for label, run in ballot.reruns.items():
            check_run(evidence, terms, entries[agents[label]].reveal, run, sent.judge)

    reruns = {agents[label]: run.outcome for label, run in ballot.reruns.items()}
    relied: dict[str, EntryRerun] = {}
    used = reruns
    if unjudged.site_reruns and not unjudged.reran_first:
        earlier = {agent: run for agent, run in runs["house"].items() if run.index < sent.index}
        by_the_site = {agent: run.outcome for agent, run in earlier.items()}
        relied = {agent: earlier[agent] for agent in relied_on(reruns, by_the_site)}
        used = _tried_by_the_site(evidence, sent) | reruns | {a: by_the_site[a] for a in relied}
    require_same(
        "ballot",
        f"The site's re-runs that {sent.judge} relied on",
        ballot.relied,
        {label: relied[agent].transcript for label, agent in agents.items() if agent in relied},
    )
    deciding = unjudged.machine_outcome if unjudged.reran_first else used.get
    with reported_as("ballot", whose):
        outcomes = {label: deciding(agent) for label, agent in agents.items()}
        check_ballot(ballot.form, outcomes, len(terms.criteria))
    return CaseBallot(
        judge=sent.judge,
        automated=ballot.form.automated,
        house=sent.house,
        reruns=reruns,
        excused=_excused(entries, {agents[label]: run for label, run in ballot.reruns.items()}),
        relied=sorted(relied),
        ranking=[
            Placed(entry=agents[ranked.label], scores=ranked.scores, flagged=ranked.flagged)
            for ranked in ballot.form.ranking
        ],
    )


def _tried_by_the_site(evidence: Evidence, sent: BallotSent) -> dict[str, Outcome]:
    """Return `no_run` for each entry that the site had tried when a ballot was sent."""
    return {
        run.agent: Outcome.NO_RUN
        for run in evidence.round.all(EntryRerun)
        if run.source == "house" and run.index < sent.index
    }


def _excused(entries: dict[str, Entry], runs: Mapping[str, RunFacts]) -> list[str]:
    return sorted(
        agent
        for agent, run in runs.items()
        if is_excused(run.outcome, entries[agent].reveal.programs, run.programs)
    )


def _from_tally_file(evidence: Evidence, sent: BallotSent) -> CaseBallot:
    """Return a withheld ballot's scores from tally.json, whose hash `round.ranked` holds."""
    evidence.report.cannot_prove(
        f"That the scores counted for {sent.judge} are its own, as its ballot is withheld. "
        "That judge can check them with --receipt."
    )
    with reported_as("tally", "The site's tally file"):
        stated = Case.parse(evidence.archive.read(TALLY), TALLY)
    for ballot in stated.ballots:
        if ballot.judge == sent.judge:
            return ballot.model_copy(update={"house": sent.house})
    raise Disproved("ballot", f"The withheld ballot of {sent.judge} was not counted.")
