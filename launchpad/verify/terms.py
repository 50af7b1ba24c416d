"""Checks what was fixed before the first seal: the terms, rules, brief and prize."""

from dataclasses import dataclass

from launchpad.canonical import hash_json
from launchpad.protocol.answers import Answer
from launchpad.protocol.records import (
    AwardsCorrected,
    BriefEdited,
    BriefPublished,
    PodFrozen,
    PodLaunched,
    PodTerms,
    RoundAppended,
    RoundCancelled,
    RoundOpened,
    RoundSettled,
    RulesPublished,
)
from launchpad.protocol.rounds import CriterionView
from launchpad.rulebook.case import RankingMethod
from launchpad.rulebook.phases import RevealMode
from launchpad.rulebook.reruns import allows_site_reruns, compares_programs
from launchpad.rulebook.versions import rules_text
from launchpad.sealing.opening import RoundTerms
from launchpad.verify.evidence import Evidence
from launchpad.verify.format import BRIEF, JUDGE_SETUP, RULES, TERMS
from launchpad.verify.report import reported_as, require, require_same


class JudgeSetup(Answer):
    ranking: RankingMethod
    criteria: list[CriterionView]


class Brief(Answer):
    pod: str
    round: int
    prize: int
    criteria: list[str]
    reveal_mode: RevealMode
    runner: str
    rules_hash: str
    judge_setup_hash: str


@dataclass(frozen=True)
class Terms:
    creator: str
    pod: PodTerms
    setup: JudgeSetup
    briefed: BriefPublished
    opened: RoundOpened
    gate: RoundTerms
    compares_programs: bool

    @property
    def criteria(self) -> list[str]:
        return [criterion.text for criterion in self.setup.criteria]


def check_terms(evidence: Evidence) -> Terms:
    archive, manifest = evidence.archive, evidence.manifest
    frozen = evidence.pod.one(PodFrozen)
    briefed, opened = evidence.round.one(BriefPublished), evidence.round.one(RoundOpened)
    fixed_first = max(frozen.index, briefed.index) < opened.index
    require(fixed_first, "terms", "The terms or the brief were fixed after the round opened.")
    require_same(
        "terms", "The hash of the frozen terms", frozen.hash, hash_json(frozen.terms.as_json())
    )
    signed = {TERMS: frozen.hash, JUDGE_SETUP: briefed.judge_setup_hash, RULES: briefed.rules_hash}
    if briefed.hash not in manifest.withheld:
        signed[BRIEF] = briefed.hash
    for name, digest in signed.items():
        require(archive.sha256(name) == digest, "terms", f"{name} is not what the ledger hashed.")

    with reported_as("terms", "The round's terms"):
        terms = Terms(
            evidence.pod.one(PodLaunched).actor,
            frozen.terms,
            JudgeSetup.parse(archive.read(JUDGE_SETUP), JUDGE_SETUP),
            briefed,
            opened,
            RoundTerms(
                manifest.pod, manifest.round, opened.base, opened.harness_digest, briefed.runner
            ),
            compares_programs(archive.read(RULES).decode(errors="replace"), briefed.runner),
        )
        if BRIEF in signed:
            stated = Brief.parse(archive.read(BRIEF), BRIEF).model_dump()
            known = briefed.model_dump(include=set(stated)) | {"criteria": terms.criteria}
            known |= {"pod": manifest.pod, "round": manifest.round}
            require_same("terms", "The brief", stated, known)
    _check_rules(evidence, terms)
    require_same("terms", "The prize", briefed.prize, _declared_prize(evidence, terms))
    require_same("awards", "What rolled in", opened.rolled_in, _left_over(evidence, opened))
    evidence.report.prove(
        "The terms, rules, brief and judge setup were fixed before the round opened, with a prize "
        f"of {briefed.prize:,} and {opened.rolled_in:,} rolled in from earlier rounds."
    )
    if opened.rolled_in:
        evidence.report.cannot_prove(
            "That earlier rounds left that much. Each has its own evidence."
        )
    return terms


def _check_rules(evidence: Evidence, terms: Terms) -> None:
    published = {version.hash for version in evidence.site.all(RulesPublished)}
    require(terms.briefed.rules_hash in published, "terms", "The site never published these rules.")
    text, method = evidence.archive.read(RULES), terms.setup.ranking
    is_allowed = not terms.pod.site_reruns or allows_site_reruns(text.decode(errors="replace"))
    require(is_allowed, "terms", "The terms let judges rely on the site, and the rules do not.")
    if text != rules_text(method).encode():
        require(
            text not in {rules_text(other).encode() for other in RankingMethod},
            "terms",
            f"The judge setup ranks by {method}, and the rules do not.",
        )
        evidence.report.warn(
            f"This program has another text of the rules than {RULES}, and applies its own."
        )


def _declared_prize(evidence: Evidence, terms: Terms) -> int | None:
    if 1 <= (number := evidence.manifest.round) <= len(terms.pod.prizes):
        return terms.pod.prizes[number - 1]
    records = evidence.round
    declared: list[RoundAppended | BriefEdited] = [
        *records.all(RoundAppended),
        *records.all(BriefEdited),
    ]
    return declared[-1].prize if declared else None


def _left_over(evidence: Evidence, opened: RoundOpened) -> int:
    """Return the points left by earlier rounds and recent corrections (rules 5.2 and 6.2)."""
    pod, left = evidence.pod, 0
    ends: list[RoundSettled | RoundCancelled] = [*pod.all(RoundSettled), *pod.all(RoundCancelled)]
    for end in sorted(ends, key=lambda end: end.round):
        if end.round < evidence.manifest.round:
            left = end.rolls_over + (left if isinstance(end, RoundCancelled) else 0)
    since = max(
        (each.index for each in pod.all(RoundOpened) if each.index < opened.index), default=0
    )
    return left + sum(
        c.returned for c in pod.all(AwardsCorrected) if since < c.index < opened.index
    )
