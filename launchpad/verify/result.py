"""Recomputes the ranking, the pick and the awards (rules 4.9 to 4.20, 5 and 6.2)."""

from typing import Any

from launchpad import limits
from launchpad.canonical import canonical_json, hash_json, sha256
from launchpad.protocol.admin_records import AdminBreakTie
from launchpad.protocol.records import (
    SITE,
    AwardsCorrected,
    EntryRerun,
    JudgingClosed,
    RevealClosed,
    RoundRanked,
    RoundSettled,
)
from launchpad.protocol.salted import SaltedReason
from launchpad.rulebook.agreement import settling_group
from launchpad.rulebook.case import Case, RankingMethod, Status
from launchpad.rulebook.median import Ranking
from launchpad.rulebook.payout import corrections, may_strike, pay_entries
from launchpad.rulebook.pick import PickKind, automatic_pick, check_reasons, creators_pick
from launchpad.rulebook.schedule import CREATOR_FLOOR
from launchpad.rulebook.tally import rank, tally
from launchpad.verify.evidence import Evidence
from launchpad.verify.format import TALLY
from launchpad.verify.report import Disproved, each, fail, reported_as, require, require_same
from launchpad.verify.schedule import Schedule
from launchpad.verify.terms import Terms


def check_result(evidence: Evidence, terms: Terms, schedule: Schedule, case: Case) -> set[str]:
    """Check the result, and return the entries that pass the gate according to it."""
    report, settled = evidence.report, evidence.round.one(RoundSettled)
    require(
        settled.index > evidence.round.one(RevealClosed).index,
        "pick",
        "The round settled before its reveal closed.",
    )
    ranked = _last_ranking(evidence) if case.entries else None
    if ranked and ranked.tie_break:
        case = _with_tie_broken(evidence, case, ranked.tie_break)
    picked = case.model_copy(update={"pick": settled.creators_order})
    _check_tally_file(evidence, picked)

    with reported_as("ranking", "The ranking"):
        ranking = rank(case)
    if ranked:
        _check_ranking(evidence, case, ranking, ranked)
    _check_pick(evidence, terms, schedule, case, ranking, settled)
    if ranked and settled.pick == PickKind.SILENCE:
        waited = settled.at >= ranked.at + CREATOR_FLOOR
        require(waited, "pick", "The creator was given less than an hour to pick.")
    with reported_as("pick", "The pick"):
        result = tally(picked)
    require_same("pick", "The final order", settled.order, result.order)
    require_same("awards", "The entries' awards", settled.entry_awards, result.entry_awards)
    require_same("awards", "The judges' awards", settled.judge_awards, result.judge_awards)
    require_same("awards", "What rolls over", settled.rolls_over, result.rolls_over)
    report.prove(
        f"The pick ({settled.pick.replace('_', ' ')}) follows the rules, and the awards follow "
        f"from it, with {result.rolls_over:,} left to roll over."
    )
    report.order, report.judge_awards = result.order, result.judge_awards
    report.entry_awards = result.entry_awards
    _check_corrections(evidence, case)

    if house := [e.id for e in case.entries if e.house] + [
        b.judge for b in case.ballots if b.house
    ]:
        report.cannot_prove(f"That these are house or core team, so unpaid: {', '.join(house)}.")
    report.cannot_prove(
        "That the site took every seal, ballot and pick that it was sent. "
        "A sender can check its own with --receipt."
    )
    failed = (Status.NOT_PASSED, Status.FALSE_CLAIM)
    passed = {agent for agent, status in result.status.items() if status not in failed}
    return passed - set(report.struck)


def _last_ranking(evidence: Evidence) -> RoundRanked:
    """Return the ranking that was settled. A round that was handed back has an earlier one."""
    steps = evidence.round.in_order(JudgingClosed, RoundRanked, RoundSettled)
    match steps[-3:]:
        case [JudgingClosed(), RoundRanked() as ranked, RoundSettled()]:
            return ranked
    raise Disproved("ranking", "The round was not judged, ranked and settled, in that order.")


def _check_ranking(evidence: Evidence, case: Case, ranking: Ranking, ranked: RoundRanked) -> None:
    require_same("ranking", "The entries' standing", ranked.status, ranking.status)
    require_same("ranking", "The judges' order", ranked.order, ranking.order)
    require_same("ranking", "The hash of the case", ranked.case, hash_json(case.as_json()))
    evidence.report.prove(
        f"Ranking by {case.method} gives: {', '.join(ranking.order) or 'nobody'}."
    )
    if unplaced := [
        f"{agent} ({status.replace('_', ' ')})"
        for agent, status in ranking.status.items()
        if status != Status.RANKED
    ]:
        evidence.report.prove(f"It gives no place to: {', '.join(unplaced)}.")


def _with_tie_broken(evidence: Evidence, case: Case, judge: str) -> Case:
    tied = case.method == RankingMethod.AGREEMENT and case.ballots and not settling_group(case)
    require(tied, "ranking", "An admin broke a tie that there never was.")
    for decision in evidence.site.all(AdminBreakTie):
        if (decision.round, decision.judge) == (evidence.round_name, judge):
            evidence.report.warn(f"An admin broke a tie in favour of {judge}: {decision.reason}")
            return case.model_copy(update={"tie_break": judge})
    raise Disproved("ranking", "A tie was broken with no decision on the admin log.")


def _check_tally_file(evidence: Evidence, case: Case) -> None:
    if evidence.archive.sha256(TALLY) != sha256(canonical_json(case.as_json())):
        with reported_as("tally", "The site's tally file"):
            stated = Case.parse(evidence.archive.read(TALLY), TALLY)
        require_same("tally", f"In {TALLY}", _by_name(stated), _by_name(case))
        fail("tally", f"{TALLY} is not the canonical JSON of the round's case.")


def _by_name(case: Case) -> dict[str, Any]:
    """Return the case keyed by judge and entry, so that a difference is reported by name."""
    facts = case.as_json()
    ballots = {
        ballot["judge"]: ballot
        | {"ranking": {p["entry"]: p | {"place": n} for n, p in enumerate(ballot["ranking"], 1)}}
        for ballot in facts["ballots"]
    }
    entries = {entry["id"]: entry for entry in facts["entries"]}
    return facts | {"entries": entries, "ballots": ballots, "seal order": list(entries)}


def _check_pick(
    evidence: Evidence,
    terms: Terms,
    schedule: Schedule,
    case: Case,
    ranking: Ranking,
    settled: RoundSettled,
) -> None:
    is_late = settled.at >= schedule.at(settled).pick
    pick = automatic_pick(case, terms.pod.pick, past_deadline=is_late)
    picker = SITE if pick else terms.creator
    if pick is None:
        reasons = _read_reasons(evidence, settled)
        named = [agent for agent in settled.order if agent in {*reasons, *settled.reason_files}]
        gave_order = named or settled.pick == PickKind.OVERRIDDEN
        with reported_as("pick", "The creator's pick"):
            pick = creators_pick(case, ranking, named if gave_order else None)
            check_reasons(pick, reasons, case.criteria)
    wrong_kind = f"The pick is {settled.pick}, where only {pick.kind} fits."
    require(settled.pick == pick.kind, "pick", wrong_kind)
    require_same("pick", "Who made the pick", settled.actor, picker)
    require_same("pick", "The final order", settled.order, pick.order or ranking.order)


def _read_reasons(evidence: Evidence, settled: RoundSettled) -> dict[str, str]:
    """Return the creator's reasons that are not withheld, by agent."""
    reasons = {agent: text for agent, text in settled.reasons.items() if text}
    read = 0
    for agent, digest in settled.reason_files.items():
        whose = f"The creator's reason for {agent}"
        if (content := evidence.file(digest, limits.MIB)) is None:
            evidence.report.cannot_prove(
                f"That the creator's reason for {agent} follows the rules, as it is withheld."
            )
            continue
        with reported_as("pick", whose):
            reason = SaltedReason.parse(content, "It")
        is_own = reason.agent == agent and reason.text
        require(is_own, "pick", f"{whose} is empty, or is about another entry.")
        reasons[agent], read = reason.text, read + 1
    if read:
        evidence.report.prove(
            f"{each(read, len(settled.reason_files), 'reason')} that the creator gave has the "
            "hash that was recorded with the pick."
        )
    return reasons


def _check_corrections(evidence: Evidence, case: Case) -> None:
    """Check the corrections, and apply them to the report."""
    report = evidence.report
    for correction in evidence.round.all(AwardsCorrected):
        agent, paid = correction.struck, report.entry_awards
        outcomes = [
            run.outcome
            for run in evidence.round.all(EntryRerun)
            if (run.agent, run.source, run.after_ranking) == (agent, "house", True)
            and run.index < correction.index
        ]
        require(
            may_strike(paid.get(agent, 0), outcomes),
            "awards",
            f"{agent} was struck, and is not a paid entry that a house re-run failed.",
        )
        report.struck.append(agent)
        owed = pay_entries(case, report.placed)
        changes = corrections(paid, owed)
        require_same("awards", "The correction", correction.changes, changes)
        require_same("awards", "What it returned", correction.returned, -sum(changes.values()))
        report.entry_awards = owed
        report.warn(f"An admin took back the points of {agent}, which failed a house re-run.")
